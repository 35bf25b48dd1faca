"""What needs no server: random playouts, the engine in Python, and the audit."""

import json
import time

from .lab import Lab
from .programs import Argument, BenchmarkError, open_spiel, python_engine, run, run_json
from .table import LIMIT, Figures, Row, at_least, at_most

RATE = "card_plays_per_cpu_s"
ROUNDS = {
    "hardenberg_tricks": "Hardenberg's tricks",
    "hardenberg_solitaire": "Hardenberg's solitaire",
    "bauernheinrich": "Bauernheinrich",
}


def playouts(lab: Lab) -> list[Row]:
    command, seconds = open_spiel(), lab.sizes.seconds / 6

    def engine() -> Figures:
        result = run_json(lab.programs / "examples" / "playouts", "--seconds", seconds)
        return {name: result[name][RATE] / 1e6 for name in ROUNDS}

    def hearts() -> Figures:
        return {"hearts": run_json(*command, "--seconds", seconds)["hearts"]["cpp"][RATE] / 1e6}

    ours, peer = lab.in_turns({"playouts": engine, "OpenSpiel": hearts})
    against = "OpenSpiel's C++ Hearts", peer["hearts"]
    return [
        Row(f"Random playouts, {title}", "M cards/s", ours[name], *against, at_least(25))
        for name, title in ROUNDS.items()
    ]


def python(lab: Lab) -> list[Row]:
    command, seconds = python_engine(lab.is_debug), lab.sizes.seconds / 6
    (rates,) = lab.in_turns({"Python": lambda: run_json(*command, "--seconds", seconds)})
    rows = [
        Row(
            f"From Python, {game.title()}{remark}",
            "M moves/s",
            rates[game + loop] / 1e6,
            "OpenSpiel's Hearts",
            rates["hearts" + loop] / 1e6,
            at_least(2),
        )
        for loop, remark in (("", ""), ("_observed", ", with observations"))
        for game in ("hardenberg", "bauernheinrich")
    ]
    games = 60 * rates["arena_games"]
    return [*rows, Row("The arena, Hardenberg", "games/min", games, LIMIT, 30_000, at_least(1))]


def audit(lab: Lab) -> list[Row]:
    folder, count = lab.scratch / "records", lab.sizes.records
    folder.mkdir()
    with lab.server("audit") as server:
        for game in ("bauernheinrich", "hardenberg"):
            lab.probe("fill", server.url, game, count, "--export", folder)

    def timed(*command: Argument, threads: int) -> tuple[str, Figures]:
        started = time.perf_counter()
        output = run(*command, RAYON_NUM_THREADS=str(threads))
        return output, {"seconds": time.perf_counter() - started}

    def audited(threads: int) -> Figures:
        replay = lab.programs / "stich-replay"
        output, figures = timed(replay, "audit", "--json", folder, threads=threads)
        verdicts = [json.loads(line)["verdict"] for line in output.splitlines()]
        if verdicts != ["valid"] * 2 * count:
            raise BenchmarkError("the audit did not find every record valid")
        return figures

    def decoded() -> Figures:
        output, figures = timed(lab.programs / "examples" / "probe", "decode", folder, threads=1)
        return figures | {"events": json.loads(output)["events"]}

    bare, one, two = lab.in_turns(
        {
            "hashing and decoding": decoded,
            "audit, one thread": lambda: audited(1),
            "audit, two threads": lambda: audited(2),
        }
    )
    bare_ns, one_ns = (it["seconds"] * 1e9 / bare["events"] for it in (bare, one))
    one_rate, two_rate = (bare["events"] / it["seconds"] / 1e6 for it in (one, two))
    alone = "hashing and decoding alone"
    return [
        Row(
            "Audit of unsigned records, one thread", "ns/event", one_ns, alone, bare_ns, at_most(3)
        ),
        Row("The same, two threads", "M events/s", two_rate, "one thread", one_rate, at_least(1.7)),
    ]
