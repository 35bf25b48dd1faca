"""What players get beside one caller who takes all it can, and what is left after a burst."""

import itertools
import os
import time
from contextlib import ExitStack
from functools import partial

from .lab import Lab
from .programs import service
from .table import LIMIT, Figures, Row, at_most

HOGS = {
    "impatient": "a caller who asks for the past and hangs up",
    "metrics": "idle connections to the metrics",
    "abandoned": "abandoned tables with search bots",
    "connections": "more connections with one token than there is room for",
    "lobbies": "as many empty lobbies as are allowed",
    "tournaments": "tournaments of bots",
}
PLAYERS = 10


def beside_hogs(lab: Lab) -> list[Row]:
    sizes, numbers = lab.sizes, itertools.count()
    limits = ["--max-connections", "896", "--max-open-matches", str(10 * sizes.open_matches)]

    def measure(hog: str | None) -> Figures:
        # What the last server has left for the disk to do would be charged to this one.
        os.sync()
        with ExitStack() as running:
            flags = ["--metrics-listen", "127.0.0.1:0", *limits]
            server = running.enter_context(lab.server(f"hogged-{next(numbers)}", *flags))
            if hog:
                probe, log = lab.programs / "examples" / "probe", lab.scratch / "hog.log"
                words = [hog, server.url, server.metrics_address, str(sizes.hog_divisor)]
                running.enter_context(service(probe, "hog", *words, log=log))
            played = lab.load(server, PLAYERS, sizes.seconds, "--pace", "50ms")
            figures = {"p99_ms": played["p99_ms"], "peak_mib": server.memory_kib("VmHWM") / 1024}
            if hog in (None, "abandoned"):
                figures |= lab.probe("wait", server.url, sizes.seconds / 2)
            return figures

    usual, *each = lab.in_turns({hog or "no hog": partial(measure, hog) for hog in [None, *HOGS]})
    beside = dict(zip(HOGS, each, strict=True))

    def row(what: str, hog: str, name: str) -> Row:
        what = f"{what}, beside {HOGS[hog]}"
        return Row(what, "ms", beside[hog][name], "alone", usual[name], at_most(3))

    peak_mib = max(figures["peak_mib"] for figures in each)
    return [
        *(row("p99 of a move", hog, "p99_ms") for hog in HOGS),
        row("Longest wait for three search bots", "abandoned", "longest_ms"),
        Row("Most memory beside any of those", "MiB", peak_mib, LIMIT, 512, at_most(1)),
    ]


def after_a_burst(lab: Lab) -> list[Row]:
    sizes = lab.sizes
    with lab.server("burst") as server:
        # sled's cache fills once, and stays.
        lab.probe("open", server.url, sizes.open_matches)
        time.sleep(sizes.rest_s)
        idle_mib = server.memory_kib() / 1024
        lab.load(server, 20 * sizes.tables, sizes.seconds)
        lab.probe("open", server.url, sizes.open_matches)
        burst_mib = server.memory_kib() / 1024
        time.sleep(sizes.rest_s)
        after_mib = server.memory_kib() / 1024
    what = f"Memory {sizes.rest_s} s after a burst that took {burst_mib:.0f} MiB"
    return [Row(what, "MiB", after_mib, "before it", idle_mib, at_most(1.5))]
