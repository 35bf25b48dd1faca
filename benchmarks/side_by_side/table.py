"""The table of targets."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

Figures = dict[str, float]


@dataclass(frozen=True)
class Target:
    """A bound on a row's ratio."""

    bound: float
    is_minimum: bool

    def is_met(self, ratio: float) -> bool:
        return ratio >= self.bound if self.is_minimum else ratio <= self.bound

    def __str__(self) -> str:
        return f"{'≥' if self.is_minimum else '≤'} {number(self.bound)}"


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
    lines = ["| What | Measured | Against | Ratio | Target | |", "|---|--:|---|--:|---|---|"]
    for row in rows:
        cells = [
            row.what,
            f"{number(row.measured)} {row.unit}",
            f"{row.against}: {number(row.reference)} {row.unit}",
            number(row.ratio),
            str(row.target or "none"),
            row.verdict,
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def medians(rounds: list[Figures]) -> Figures:
    """Each figure's median over the rounds."""
    return {name: median(figures[name] for figures in rounds) for name in rounds[0]}
