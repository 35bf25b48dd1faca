"""Whether a change has made a move dearer: this build's server beside other builds."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from math import log, sqrt
from pathlib import Path
from statistics import geometric_mean, stdev

from .lab import Lab
from .moves import CPU
from .table import Figures, Row

# The machine drifts, so many short rounds tell more than a few long ones.
ROUNDS = 30
SECONDS = 1


def builds(others: Sequence[Path], lab: Lab) -> list[Row]:
    tables = lab.sizes.tables
    programs = {"this build": lab.programs / "stich-server"} | {str(it): it for it in others}
    with ExitStack() as running:
        loads: dict[str, Callable[[], Figures]] = {}
        for number, (name, program) in enumerate(programs.items()):
            server = running.enter_context(lab.server(f"build-{number}", program=program))
            loads[name] = partial(lab.load, server, tables, SECONDS)
            loads[name]()
        lab.in_turns(loads)
    ours = [it[CPU] for it in lab.figures["this build"]]

    def row(name: str) -> Row:
        theirs = [it[CPU] for it in lab.figures[name]]
        what = f"Server CPU for a move, {tables} tables"
        if len(ours) > 1:
            spread = stdev(log(a / b) for a, b in zip(ours, theirs, strict=True))
            what += f" (the ratio's standard error is {spread / sqrt(len(ours)):.1%})"
        # The ratio of geometric means is the mean ratio within a round, in which the drift cancels.
        return Row(what, "µs", geometric_mean(ours), name, geometric_mean(theirs), None)

    return [row(str(it)) for it in others]
