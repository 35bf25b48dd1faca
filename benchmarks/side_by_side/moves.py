"""What a move costs: beside boardgame.io and Colyseus, beside the floor, and at one table alone."""

import os
import time
from pathlib import Path
from statistics import median

from .lab import Lab
from .programs import Argument, node_peer, run_json
from .table import MOST_TRIED, Figures, Row, at_least, at_most

CPU = "server_cpu_us_per_move"
# About what the store writes for one move.
SYNC_BYTES = 256


def many_tables(lab: Lab) -> list[Row]:
    tables, seconds = lab.sizes.tables, lab.sizes.seconds
    boardgame_io, colyseus = node_peer("boardgame_io"), node_peer("colyseus")

    def peer(*command: Argument) -> Figures:
        sizes = ["--tables", tables, "--seconds", seconds, "--warmup", min(seconds, 3)]
        result = run_json(*command, *map(str, sizes))
        names = (CPU, "load_cpu_us_per_move", "moves_per_s", "p50_ms", "p99_ms")
        return {name: result[name] for name in names}

    with lab.server("many-tables") as server, lab.floor() as bare:
        for warming in (server, bare):
            lab.load(warming, tables, 1)
        ours, signed, floor, lean, *peers = lab.in_turns(
            {
                "Stich": lambda: lab.load(server, tables, seconds),
                "Stich, signed": lambda: lab.load(server, tables, seconds, "--sign"),
                "floor": lambda: lab.load(bare, tables, seconds),
                "Colyseus": lambda: peer(*colyseus),
                "boardgame.io, 1 deal a match": lambda: peer(*boardgame_io, "--deals", 1),
                "boardgame.io, 5 deals a match": lambda: peer(*boardgame_io, "--deals", 5),
            }
        )
    # Our matches have five deals. boardgame.io gets whichever length suits it better.
    cpu, p99 = (min(it[name] for it in peers) for name in (CPU, "p99_ms"))
    rate = max(it["moves_per_s"] for it in peers)
    name, at = "boardgame.io in memory", f"{tables} tables"
    return [
        Row(f"Server CPU for a move, {at}", "µs", ours[CPU], name, cpu, at_most(1 / 3)),
        Row("The same, with signed moves", "µs", signed[CPU], name, cpu, at_most(1 / 2)),
        Row("The same, unsigned", "µs", ours[CPU], "the floor", floor[CPU], at_most(1.5)),
        Row(f"Moves a second, {at}", "/s", ours["moves_per_s"], name, rate, at_least(3)),
        Row(f"p99 to all four seats, {at}", "ms", ours["p99_ms"], name, p99, at_most(1 / 3)),
        *(
            Row(f"{what}, {at}, beside Colyseus", unit, ours[key], "Colyseus", lean[key], None)
            for what, unit, key in [
                ("Server CPU for a move", "µs", CPU),
                ("Moves a second", "/s", "moves_per_s"),
                ("p99 to all four seats", "ms", "p99_ms"),
            ]
        ),
    ]


def one_table(lab: Lab) -> list[Row]:
    seconds = lab.sizes.seconds / 2
    with lab.server("one-table") as server, lab.floor() as bare:
        ours, floor, sync = lab.in_turns(
            {
                "Stich, one table": lambda: lab.load(server, 1, seconds),
                "floor, one table": lambda: lab.load(bare, 1, seconds),
                "raw sync": lambda: raw_sync(lab.scratch / "sync", seconds),
            }
        )
    least = sync["p50_ms"] + floor["p50_ms"]
    against = "one raw sync plus the floor"
    return [Row("One table alone, p50", "ms", ours["p50_ms"], against, least, at_most(1.5))]


def raw_sync(path: Path, seconds: float) -> Figures:
    """Appends to a file and calls `fdatasync`, over and over."""
    times = []
    with path.open("wb", buffering=0) as file:
        end = time.perf_counter() + seconds
        while (started := time.perf_counter()) < end:
            file.write(bytes(SYNC_BYTES))
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - started)
    return {"p50_ms": median(times) * 1000}


def capacity(lab: Lab) -> list[Row]:
    most = lab.sizes.most_tables
    search = ["--capacity", "--tables", max(most // 8, 1), "--max-tables", most]
    with lab.server("capacity") as server:
        result = lab.bench(server, *map(str, search), "--seconds", lab.sizes.seconds)
    lab.figures["capacity"] = result["steps"]
    what = "Tables at a move every 2 s, with p99 under 50 ms"
    if result["stopped_by"]:
        what += f" (or more: stopped by {result['stopped_by']})"
    return [Row(what, "tables", result["tables"], MOST_TRIED, most, None)]
