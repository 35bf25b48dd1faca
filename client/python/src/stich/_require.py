"""How a check fails."""

from stich.errors import Contradiction


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Contradiction(problem)
