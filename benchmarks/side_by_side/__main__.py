"""The command line of `benchmarks/run`."""

import argparse
import dataclasses
import json
import os
import platform
import signal
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import compare, crowds, moves, offline, scale
from .lab import TINY, Lab, Sizes
from .programs import INSTALLED, BenchmarkError, build, note
from .table import Figures, Row, markdown

PARTS: dict[str, Callable[[Lab], list[Row]]] = {
    "moves": moves.many_tables,
    "one-table": moves.one_table,
    "playouts": offline.playouts,
    "python": offline.python,
    "audit": offline.audit,
    "memory": scale.open_matches,
    "store": scale.large_store,
    "capacity": moves.capacity,
    "hogs": crowds.beside_hogs,
    "burst": crowds.after_a_burst,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="benchmarks/run",
        description="Installs the peers, measures Stich beside them, and prints the table.",
        epilog="Exit code: 0 if every part was measured.",
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument(
        "--compare",
        action="append",
        type=Path,
        metavar="SERVER",
        help="in place of the parts: CPU for a move beside another stich-server; can be repeated",
    )
    parser.add_argument(
        "--rounds",
        type=int,
        metavar="N",
        help=f"rounds to take the median of (3), or to compare in ({compare.ROUNDS})",
    )
    parser.add_argument(
        "--programs", type=Path, metavar="DIR", help="use the programs in DIR, and build none"
    )
    parser.add_argument("--tiny", action="store_true", help="tiny sizes, to try the benchmark out")
    parser.add_argument("--debug", action="store_true", help="use a debug build")
    parser.add_argument(
        "--json", action="store_true", help="print the rows and every round as JSON"
    )
    parser.add_argument(
        "--scratch",
        type=Path,
        default=INSTALLED,
        metavar="DIR",
        help="a folder on the disk to measure (target/benchmarks)",
    )
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"there is no part {part!r}; choose from {', '.join(PARTS)}")
    if arguments.compare and arguments.parts:
        parser.error("--compare takes no parts")
    for program in arguments.compare or []:
        if not program.is_file():
            parser.error(f"--compare: there is no file {program}")
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if sys.platform != "linux":
        parser.error("CPU time and memory are read from /proc, which takes Linux")
    return arguments


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{next(models, platform.machine())}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory_gib:.0f} GiB, Linux {platform.release()}"
    )


def main() -> int:
    arguments = parse_arguments()
    sizes = TINY if arguments.tiny else Sizes()
    parts = {name: PARTS[name] for name in arguments.parts or PARTS}
    rounds, average = sizes.rounds, "Medians"
    if arguments.compare:
        parts = {"builds": partial(compare.builds, [it.absolute() for it in arguments.compare])}
        rounds, average = compare.ROUNDS, "Geometric means"
    sizes = dataclasses.replace(sizes, rounds=arguments.rounds or rounds)
    programs = arguments.programs.absolute() if arguments.programs else build(arguments.debug)
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    rows: list[Row] = []
    figures: dict[str, list[Figures]] = {}
    failed = []
    for name, part in parts.items():
        note(f"Measuring {name}")
        with tempfile.TemporaryDirectory(prefix="run-", dir=arguments.scratch) as scratch:
            lab = Lab(programs, Path(scratch), sizes, arguments.debug)
            try:
                rows += part(lab)
            except BenchmarkError as error:
                note(f"benchmarks/run: {name}: {error}")
                failed.append(name)
            figures |= lab.figures

    if arguments.json:
        table = [dataclasses.asdict(it) | {"ratio": it.ratio, "verdict": it.verdict} for it in rows]
        print(json.dumps({"machine": machine(), "rows": table, "rounds": figures}))
    else:
        print(f"{markdown(rows)}\n\n{machine()}. {average} of {sizes.rounds}.")
    if arguments.tiny or arguments.debug:
        note("With --tiny or --debug the figures say nothing about speed.")
    if failed:
        note(f"Not measured: {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    # Leaving by an exception is what stops the servers and removes their stores.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(main())
    except (BenchmarkError, OSError) as error:
        sys.exit(f"benchmarks/run: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
