"""The command line of `benchmarks/postgres`."""

import argparse
import json
import os
import signal
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from .lab import Lab, Sizes
from .programs import INSTALLED, Argument, BenchmarkError, build, process_stat, run
from .table import Figures, medians

READS = """
    SELECT coalesce(sum(calls), 0) FROM pg_stat_statements
    WHERE query ~ '^SELECT.*FROM stich_(heads|events|listings)' OR query ~ 'added AS'"""
COMMITS = "SELECT coalesce(sum(calls), 0) FROM pg_stat_statements WHERE query ~ 'wanted AS'"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="benchmarks/postgres",
        description="Prints the JSON of `stich bench` at 50 tables, with the cost of an event. "
        "That of the database needs psql, a database on this machine, and pg_stat_statements.",
        epilog="The database is left with matches under a key that is thrown away, so drop it.",
    )
    parser.add_argument("url", help="of an empty database: postgres://USER:PASSWORD@HOST/DATABASE")
    parser.add_argument("--rounds", type=int, default=1, help="rounds to take the median of")
    parser.add_argument("--seconds", type=int, default=10)
    return parser.parse_args()


def database_figures(url: str) -> Figures:
    """Running totals, as far as they can be had."""
    figures: Figures = {}

    def ask(sql: str) -> float:
        return float(run("psql", "--no-psqlrc", "-At", url, "--command", sql))

    try:
        figures |= {"reads": ask(READS), "commits": ask(COMMITS)}
        child = ask("SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")
        main = int(process_stat(int(child))[1])
        children = Path(f"/proc/{main}/task/{main}/children").read_text().split()
        ticks = 0
        for pid in [main, *map(int, children)]:
            # Those that have ended are counted with their parent.
            with suppress(FileNotFoundError, ProcessLookupError):
                ticks += sum(int(it) for it in process_stat(pid)[11:15])
        figures["database_cpu_us"] = 1e6 * ticks / os.sysconf("SC_CLK_TCK")
    except (BenchmarkError, OSError, ValueError):
        pass
    return figures


def measure(lab: Lab, url: str | None, loaded: int, idle: int, *flags: Argument) -> Figures:
    with ExitStack() as running:
        store: list[Argument] = ["--store", url, "--key-file", lab.scratch / "key"] if url else []
        count = loaded + idle
        servers = [running.enter_context(lab.server(f"{it}", *store)) for it in range(count)]

        def totals() -> Figures:
            cpu_us = 1e6 * sum(it.cpu_s() for it in servers[:loaded])
            return {"servers_cpu_us": cpu_us} | (database_figures(url) if url else {})

        def idle_cpu_s() -> float:
            return sum(it.cpu_s() for it in servers[loaded:])

        others = [word for it in servers[1:loaded] for word in ("--server", it.url)]
        before, idle_before, seconds = totals(), idle_cpu_s(), lab.sizes.seconds
        result = lab.bench(servers[0], *others, "--tables", 50, "--seconds", seconds, *flags)
        after, idle_after = totals(), idle_cpu_s()
        for name in before.keys() & after.keys():
            result[f"{name}_per_move"] = (after[name] - before[name]) / result["moves"]
        if idle:
            time.sleep(seconds)
            result["idle_cpu_percent"] = 100 * (idle_after - idle_before) / seconds
            result["idle_cpu_percent_alone"] = 100 * (idle_cpu_s() - idle_after) / seconds
        return result


def main() -> None:
    arguments = parse_arguments()
    url, named = arguments.url, os.environ.get("STICH_BIN")
    programs = Path(named) if named else build(is_debug=False)
    INSTALLED.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="run-", dir=INSTALLED) as scratch:
        lab = Lab(programs, Path(scratch), Sizes(seconds=arguments.seconds), is_debug=False)
        kinds: dict[str, Callable[[], Figures]] = {
            "sled": lambda: measure(lab, None, 1, 0),
            "PostgreSQL, 1": lambda: measure(lab, url, 1, 0),
            "PostgreSQL, 2": lambda: measure(lab, url, 2, 0),
            "PostgreSQL, 3": lambda: measure(lab, url, 3, 0),
            "PostgreSQL, 3 by match": lambda: measure(lab, url, 3, 0, "--together"),
            "PostgreSQL, 1 and 1 idle": lambda: measure(lab, url, 1, 1),
        }
        rounds = [{name: it() for name, it in kinds.items()} for _ in range(arguments.rounds)]
    for name in kinds:
        figures = medians([it[name] for it in rounds])
        print(f"{name}: {json.dumps({key: round(it, 3) for key, it in figures.items()})}")


if __name__ == "__main__":
    # Leaving by an exception is what stops the servers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"benchmarks/postgres: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
