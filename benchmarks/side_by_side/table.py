"""The table of figures."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

Figures = dict[str, float]

# What a row is held against where nothing else was measured. Only `--json` shows these.
LIMIT = "the limit"
MOST_TRIED = "the most tried"


@dataclass(frozen=True)
class Target:
    """A bound on a row's ratio. Only `--json` shows it."""

    bound: float
    is_minimum: bool

    def is_met(self, ratio: float) -> bool:
        return ratio >= self.bound if self.is_minimum else ratio <= self.bound


def at_least(bound: float) -> Target:
    return Target(bound, is_minimum=True)


def at_most(bound: float) -> Target:
    return Target(bound, is_minimum=False)


@dataclass(frozen=True)
class Row:
    """One of our figures, and the figure that it is held against."""

    what: str
    unit: str
    measured: float
    against: str
    reference: float
    target: Target | None

    @property
    def ratio(self) -> float:
        return self.measured / self.reference if self.reference else float("inf")

    @property
    def verdict(self) -> str:
        if self.target is None:
            return ""
        return "met" if self.target.is_met(self.ratio) else "missed"


def number(value: float) -> str:
    """Three significant digits, and never an exponent."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def markdown(rows: Iterable[Row]) -> str:
    lines = ["| What | Stich | Against | Ratio |", "|---|--:|---|--:|"]
    for row in rows:
        beside = [f"{row.against}: {number(row.reference)} {row.unit}", number(row.ratio)]
        if row.against in (LIMIT, MOST_TRIED):
            beside = ["", ""]
        cells = [row.what, f"{number(row.measured)} {row.unit}", *beside]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def medians(rounds: list[Figures]) -> Figures:
    """Each figure's median over the rounds."""
    return {name: median(figures[name] for figures in rounds) for name in rounds[0]}
