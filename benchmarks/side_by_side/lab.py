"""What every part of the benchmark works with."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .programs import Argument, BenchmarkError, Service, children_cpu_s, note, run_json, service
from .table import Figures, medians

# One address makes all the load, so the limits that are meant for one address must not bite.
NO_LIMITS = ["--admission-rate", "1000000", "--admission-burst", "1000000"]


@dataclass(frozen=True)
class Sizes:
    rounds: int = 3
    seconds: int = 6
    tables: int = 50
    most_tables: int = 4800
    records: int = 2000
    open_matches: int = 10_000
    small_store: int = 10_000
    large_store: int = 100_000
    hog_divisor: int = 1
    rest_s: int = 60


TINY = Sizes(
    rounds=1,
    seconds=1,
    tables=2,
    most_tables=4,
    records=3,
    open_matches=50,
    small_store=10,
    large_store=60,
    hog_divisor=100,
    rest_s=0,
)


@dataclass(frozen=True)
class Lab:
    programs: Path
    scratch: Path
    sizes: Sizes
    is_debug: bool
    # Every round of every measurement, by name.
    figures: dict[str, list[Figures]] = field(default_factory=dict)

    def server(
        self, store: str, *flags: Argument, program: Path | None = None
    ) -> AbstractContextManager[Service]:
        """A server on the store of this name, which is new the first time."""
        place: list[Argument] = ["--listen", "127.0.0.1:0", "--data", self.scratch / store]
        program, log = program or self.programs / "stich-server", self.scratch / f"{store}.log"
        return service(program, *place, *NO_LIMITS, *flags, log=log)

    def floor(self) -> AbstractContextManager[Service]:
        return service(
            self.programs / "examples" / "probe", "floor", log=self.scratch / "floor.log"
        )

    def probe(self, *arguments: Argument) -> dict[str, Any]:
        return run_json(self.programs / "examples" / "probe", *arguments)

    def bench(self, server: Service, *flags: Argument) -> dict[str, Any]:
        result = run_json(
            self.programs / "stich", "bench", "--json", "--server", server.url, *flags
        )
        if result["limited_calls"]:
            raise BenchmarkError("one of the server's limits slowed the load down")
        return result

    def load(self, server: Service, tables: int, seconds: float, *flags: Argument) -> Figures:
        """The CPU time includes opening the connections and starting each match."""
        server_before, load_before = server.cpu_s(), children_cpu_s()
        result = self.bench(server, "--tables", tables, "--seconds", seconds, *flags)
        per_move_us = 1e6 / result["moves"]
        return {
            "server_cpu_us_per_move": (server.cpu_s() - server_before) * per_move_us,
            "load_cpu_us_per_move": (children_cpu_s() - load_before) * per_move_us,
            **{name: result[name] for name in ("moves_per_s", "p50_ms", "p99_ms")},
        }

    def in_turns(self, measurements: dict[str, Callable[[], Figures]]) -> list[Figures]:
        """Takes the measurements in turn, round after round, so that a slow minute of the machine
        falls on all alike. Returns each one's medians."""
        for _ in range(self.sizes.rounds):
            for name, measure in measurements.items():
                figures = {key: round(value, 4) for key, value in measure().items()}
                note(f"  {name}: {json.dumps(figures)}")
                self.figures.setdefault(name, []).append(figures)
        return [medians(self.figures[name]) for name in measurements]
