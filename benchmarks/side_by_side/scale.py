"""What many matches cost: open ones in memory, and finished ones in the store."""

import shutil

from .lab import Lab
from .programs import BenchmarkError, note
from .table import LIMIT, Figures, Row, at_most

# What counts as "the same" for two figures from a machine that is never quite still.
SAME = at_most(1.2)


def open_matches(lab: Lab) -> list[Row]:
    count, warming = lab.sizes.open_matches, lab.sizes.open_matches // 20
    stores = (f"open-{number}" for number in range(lab.sizes.rounds))

    def measure() -> Figures:
        with lab.server(next(stores), "--metrics-listen", "127.0.0.1:0") as server:
            lab.probe("open", server.url, warming)
            before = server.memory_kib()
            lab.probe("open", server.url, count)
            grown = server.memory_kib() - before
            if (live := server.metric("stich_live_matches")) != warming + count:
                raise BenchmarkError(f"only {live:.0f} of the open matches were in memory")
        return {"kib_each": grown / count}

    (ours,) = lab.in_turns({"open matches": measure})
    # The cache cannot be told apart from outside, so this figure errs on the high side.
    what = f"Memory for each of {count:,} open matches, with their share of sled's cache"
    return [Row(what, "KiB", ours["kib_each"], LIMIT, 10, at_most(1))]


def large_store(lab: Lab) -> list[Row]:
    small, large = lab.sizes.small_store, lab.sizes.large_store
    fill(lab, "small", small)
    shutil.copytree(lab.scratch / "small", lab.scratch / "large")
    fill(lab, "large", large - small)

    def measure(store: str) -> Figures:
        with lab.server(store) as server:
            ready_mib = server.memory_kib() / 1024
            page_ms = lab.probe("list", server.url)["p50_ms"]
            alone = lab.load(server, 1, lab.sizes.seconds / 3)
            crowd = lab.load(server, lab.sizes.tables, lab.sizes.seconds / 3)
            return {
                "ready_s": server.ready_s,
                "ready_mib": ready_mib,
                "page_ms": page_ms,
                "move_ms": alone["p50_ms"],
                "server_cpu_us_per_move": crowd["server_cpu_us_per_move"],
                "serving_mib": server.memory_kib() / 1024,
            }

    few, many = lab.in_turns(
        {"small store": lambda: measure("small"), "large store": lambda: measure("large")}
    )
    title = f"Store of {large:,} matches"
    compared = [
        ("p50 of a move at one table", "ms", "move_ms"),
        ("p50 of a page of the listing", "ms", "page_ms"),
        ("memory while serving", "MiB", "serving_mib"),
    ]
    rows = [
        Row(f"{title}: {what}", unit, many[name], f"one of {small:,}", few[name], SAME)
        for what, unit, name in compared
    ]
    return [
        *rows,
        Row(f"{title}: ready to serve", "s", many["ready_s"], LIMIT, 2, at_most(1)),
    ]


def fill(lab: Lab, store: str, count: int) -> None:
    note(f"  The bots play {count:,} matches of Bauernheinrich")
    with lab.server(store) as server:
        events = lab.probe("fill", server.url, "bauernheinrich", count)["events"]
    files = (path for path in (lab.scratch / store).rglob("*") if path.is_file())
    size_mib = sum(path.stat().st_size for path in files) / 2**20
    note(f"  That added {events:,} events; the store has {size_mib:,.0f} MiB")
