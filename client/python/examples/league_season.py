"""A short season, in a new folder: league_season.py FOLDER"""

import sys
from pathlib import Path

from league import League
from league_stand_ins import Member, Server

import stich
from stich import v1

if len(sys.argv) != 2:
    sys.exit(__doc__)
if (folder := Path(sys.argv[1])).exists():
    sys.exit(f"{folder} exists already. Name a new folder.")
(office := folder / "league").mkdir(parents=True)
NAMES, GUEST = ["Anna", "Bert", "Cleo", "Dirk"], "Quirin Gast"


def say(*words: object) -> None:
    print(*words, flush=True)


def book() -> v1.MatchSummary:
    match = next(feed).match
    say("Booked:", league.points.get(match.match_id, "nothing"))
    return match


with Server(office) as server, stich.Client(server.url) as client:
    league = League(client, server.url, server.command("token"), office)
    feed = league.follow()
    members = {name: Member(client, folder / "devices" / name) for name in NAMES}
    league.members = {name: it.public_key for name, it in members.items()}
    anna, bert, cleo, dirk = members.values()

    # Dirk takes his seat at West, and vanishes.
    first, invitations = league.open_table(NAMES, call_seconds=1)
    for name, member in members.items():
        member.join(first, invitations[name])
    games = [it.play() for it in (anna, bert, cleo)]
    anna.player.act("call-clock W", anna.wait_for(lambda view: view.turn == v1.SEAT_WEST))
    anna.wait_for(lambda view: view.seats[3].away)
    say("Anna has called the clock, and Dirk is away.")
    dirk.join(first)
    dirk.player.act("come-back")
    say("Dirk is back.")
    for game in [*games, dirk.play()]:
        game.result()
    match = book()
    say("The clock moved", match.seats[3].clock_moves, "times for Dirk.")
    say(
        "The title goes to", [NAMES[it.seat - 1] for it in match.result.standings if it.holds_title]
    )

    # The feed and the seats outlast a restart.
    rematch = league.open_rematch(first)
    say("The rematch starts with the title at", [it.name for it in rematch.title_holders])
    for member in members.values():
        member.follow_into(rematch.match_id)
    server.stop()
    server.start()
    say("The server has restarted.")
    for game in [it.play() for it in members.values()]:
        game.result()
    book()

    # Bert does not come, so the match is called off.
    missed, invitations = league.open_table(["Anna", "Bert"])
    anna.join(missed, invitations["Anna"])
    client.abort(missed, token=league.token)
    book()

    # A guest plays once, and later asks to be forgotten.
    friendly, invitations = league.open_table([GUEST])
    guest = Member(client, folder / "devices" / "guest")
    guest.join(friendly, invitations[GUEST])
    guest.play().result()
    book()
    league.audit()

    def files_with_the_guest() -> list[str]:
        files = [it for it in sorted(office.rglob("*")) if it.is_file()]
        return [str(it.relative_to(office)) for it in files if GUEST.encode() in it.read_bytes()]

    say("The guest's name is in", files_with_the_guest())
    league.delete(friendly)
    book()
    feed.close()
    server.stop()
    say(server.command("erase"))
    say("The guest's name is in", files_with_the_guest())
