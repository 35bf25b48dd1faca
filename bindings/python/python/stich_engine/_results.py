"""What the arena finds, and how sure that is."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from stich_engine._native import t_95


@dataclass(frozen=True, repr=False)
class Estimate:
    """A mean over deals. `samples` has one result for each: the mean of the bot's four seats."""

    samples: tuple[float, ...]

    @property
    def mean(self) -> float:
        return float(np.mean(self.samples))

    @property
    def margin(self) -> float:
        """Half the width of the mean's 95% interval, by Student's t."""
        count = len(self.samples)
        return t_95(count) * float(np.std(self.samples, ddof=1) / np.sqrt(count))

    def __repr__(self) -> str:
        return f"<Estimate {self.mean:.2f} ± {self.margin:.2f}>"


@dataclass(frozen=True, repr=False)
class ArenaResult:
    """Printed, it is a table. `a - b` compares two results of the same deals, deal by deal.

    Attributes:
        total: In Hardenberg, the bot's points in a game less the mean of the other seats', so 0 is
            even. In Bauernheinrich its place, so 2.5 is even and lower is better.
        contracts: The same for each contract, by its name. Empty in Bauernheinrich.
    """

    total: Estimate
    contracts: dict[str, Estimate]
    _deals: tuple[object, ...] = field(kw_only=True)

    def __sub__(self, other: ArenaResult) -> ArenaResult:
        if not isinstance(other, ArenaResult):
            return NotImplemented
        if self._deals != other._deals:
            raise ValueError("the results must have the same game, house rules, deals and seed")
        contracts = {name: _less(it, other.contracts[name]) for name, it in self.contracts.items()}
        return ArenaResult(_less(self.total, other.total), contracts, _deals=self._deals)

    def __repr__(self) -> str:
        if not self.contracts:
            return f"mean place  {self.total.mean:.2f} ± {self.total.margin:.2f}"
        rows = self.contracts | {"a game": self.total}
        return "\n".join(
            f"{name:<19} {it.mean:+7.1f} ± {it.margin:.1f}" for name, it in rows.items()
        )


def _less(first: Estimate, second: Estimate) -> Estimate:
    return Estimate(tuple(a - b for a, b in zip(first.samples, second.samples, strict=True)))
