"""Writes this folder's records, from those in tests/cases. With --check, fails where they differ.

The forger is an operator who holds every key, so each record has one fault and no other.
"""

import argparse
import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nacl.signing import SigningKey

import stich
from stich import v1

HERE = Path(__file__).resolve().parent
SERVER = 0


def key_of(seat: int) -> SigningKey:
    return SigningKey(bytes(32 * [seat]))


def sign(seat: int, *lines: object) -> bytes:
    return key_of(seat).sign("".join(f"{line}\n" for line in lines).encode()).signature


class Log:
    """A case under the forger's keys. South signs too, and West does not."""

    def __init__(self, game: str) -> None:
        record = v1.MatchRecord.FromString((HERE.parent / "cases" / f"{game}.stich").read_bytes())
        self.events = [v1.MatchEvent.FromString(it) for it in record.events]
        self.match_id = self[1].created.match_id
        self[1].created.server_key = bytes(key_of(SERVER).verify_key)
        for player in (self[sequence].joined.player for sequence in (2, 3, 4)):
            player.public_key = bytes(key_of(player.seat).verify_key)
        #: Each changes an event once it is chained and signed, and gives its bytes.
        self.encoders: dict[int, Callable[[v1.MatchEvent], bytes]] = {}
        self.receipt_key = SERVER

    def __getitem__(self, sequence: int) -> v1.MatchEvent:
        return self.events[sequence - 1]

    def end_at(self, sequence: int) -> v1.MatchEvent:
        del self.events[sequence:]
        return self[sequence]

    def overwrite(self, sequence: int, **fields: Any) -> None:
        """Ends the log with an event that has these fields in place of the sound ones."""

        def encode(event: v1.MatchEvent) -> bytes:
            event.MergeFrom(v1.MatchEvent(**fields))
            return event.SerializeToString()

        self.end_at(sequence)
        self.encoders[sequence] = encode

    def respell(self, sequence: int, old: bytes, new: bytes) -> None:
        """Ends the log with an event whose bytes have `new` in place of the first `old`."""
        self.end_at(sequence)
        self.encoders[sequence] = lambda it: it.SerializeToString().replace(old, new, 1)

    def append_bytes(self, sequence: int, more: bytes) -> None:
        self.end_at(sequence)
        self.encoders[sequence] = lambda it: it.SerializeToString() + more

    def record(self) -> v1.MatchRecord:
        hashes, encoded = [b""], []
        for sequence, event in enumerate(self.events, 1):
            event.sequence, event.previous_hash, acted = sequence, hashes[-1], event.acted
            if acted.actor == v1.ACTOR_PLAYER and acted.seat != v1.SEAT_WEST:
                seen = (acted.after, hashes[acted.after].hex(), stich.format_action(acted.action))
                lines = ("stich.v1 action", self.match_id, "?NESW"[acted.seat], *seen)
                acted.signature = sign(acted.seat, *lines)
            encoded.append(self.encoders.get(sequence, v1.MatchEvent.SerializeToString)(event))
            hashes.append(hashlib.sha256(b"stich.v1 event" + encoded[-1]).digest())
        receipt = v1.Receipt(match_id=self.match_id, sequence=len(encoded), hash=hashes[-1])
        head = (self.match_id, len(encoded), hashes[-1].hex())
        receipt.signature = sign(self.receipt_key, "stich.v1 receipt", *head)
        return v1.MatchRecord(format="stich.v1 record", events=encoded, receipt=receipt)


Edit = Callable[[Log], object]
RECORDS: dict[str, tuple[str, Edit]] = {}


def of(game: str) -> Callable[[Edit], Edit]:
    def register(edit: Edit) -> Edit:
        RECORDS[edit.__name__.replace("_", "-")] = (game, edit)
        return edit

    return register


# Events 2 to 5 seat North to West, and 6 and 7 are the cuts. Round 1 ends in the last event of
# Bauernheinrich, and in event 61 of Hardenberg, which has a clock. East leaves that in event 51.
bauernheinrich, hardenberg = of("bauernheinrich"), of("hardenberg")
LAST = 95


def round_end(event: v1.MatchEvent) -> v1.RoundEnded:
    return next(it.round_ended for it in event.outcomes if it.HasField("round_ended"))


def deck_order(card: v1.Card) -> tuple[int, int]:
    return card.suit, card.rank


@bauernheinrich
def honest_bauernheinrich(log: Log) -> None:
    pass


@hardenberg
def honest_hardenberg(log: Log) -> None:
    log.end_at(270)


@bauernheinrich
def honest_other_encoding(log: Log) -> None:
    """The sequence comes last, after a default that is written out."""
    log.encoders[2] = lambda it: it.SerializeToString()[2:] + b"\x48\x00\x08\x02"


@bauernheinrich
def newer_version(log: Log) -> None:
    log[1].created.rules_version = 1000
    log.append_bytes(1, b"\x78\x01")


@bauernheinrich
def unknown_field(log: Log) -> None:
    log.append_bytes(8, b"\x78\x01")


@bauernheinrich
def field_given_twice(log: Log) -> None:
    log.append_bytes(8, bytes([0x48, log[8].turn]))


@bauernheinrich
def two_causes(log: Log) -> None:
    log.respell(8, b"\x08\x08", b"\x08\x08\x3a\x00")


@bauernheinrich
def padded_number(log: Log) -> None:
    log.respell(8, b"\x08\x08", b"\x08\x88\x00")


@bauernheinrich
def wide_sequence(log: Log) -> None:
    log.respell(8, b"\x08\x08", b"\x08\x88\x80\x80\x80\x10")


@bauernheinrich
def wide_bool(log: Log) -> None:
    log[1].created.settings.listed = True
    log.respell(1, b"\x12\x00\x18\x01", b"\x12\x00\x18\x02")


@bauernheinrich
def wrong_wire_type(log: Log) -> None:
    log.append_bytes(2, b"\x4a\x00")


@bauernheinrich
def name_that_is_no_text(log: Log) -> None:
    log[2].joined.player.name = "Mallory"
    log.respell(2, b"Mallory", b"Mall\xffry")


@bauernheinrich
def broken_chain(log: Log) -> None:
    log.overwrite(8, previous_hash=bytes(32))


@bauernheinrich
def event_after_the_end(log: Log) -> None:
    log.events.append(v1.MatchEvent(time=log[LAST].time, aborted={"cause": "CAUSE_OPERATOR"}))


@bauernheinrich
def receipt_by_a_stranger(log: Log) -> None:
    log.end_at(8)
    log.receipt_key = 9


@bauernheinrich
def seat_given_twice(log: Log) -> None:
    log.end_at(3).joined.player.seat = v1.SEAT_NORTH


@bauernheinrich
def action_of_an_empty_seat(log: Log) -> None:
    leave = v1.SeatActed(seat=v1.SEAT_WEST, action={"leave": {}}, actor=v1.ACTOR_PLAYER, after=3)
    log.end_at(4).acted.CopyFrom(leave)


@bauernheinrich
def forged_signature(log: Log) -> None:
    log.overwrite(10, acted={"signature": sign(v1.SEAT_NORTH, "something else")})


@bauernheinrich
def other_action_than_was_signed(log: Log) -> None:
    log.overwrite(10, acted={"action": {"take_trick": {}}})


@bauernheinrich
def take_used_twice(log: Log) -> None:
    """North is on turn and may take, so nothing but the `after` gives it away."""
    log.end_at(32).acted.CopyFrom(log[24].acted)


@hardenberg
def pass_used_twice(log: Log) -> None:
    log.end_at(241).acted.CopyFrom(log[227].acted)


@bauernheinrich
def move_for_an_earlier_turn(log: Log) -> None:
    """It is after North's last action, but before another seat's move."""
    log.end_at(24).acted.after = 22


@bauernheinrich
def bot_in_a_persons_seat(log: Log) -> None:
    acted = log.end_at(10).acted
    acted.actor, acted.signature = v1.ACTOR_BOT, b""


@bauernheinrich
def clock_that_the_match_lacks(log: Log) -> None:
    acted = log.end_at(10).acted
    acted.actor, acted.signature = v1.ACTOR_CLOCK, b""


@hardenberg
def clock_that_leaves(log: Log) -> None:
    acted = log.end_at(51).acted
    acted.actor, acted.signature, acted.after = v1.ACTOR_CLOCK, b"", 50


@hardenberg
def player_who_has_left(log: Log) -> None:
    log.end_at(53).acted.actor = v1.ACTOR_PLAYER


@bauernheinrich
def cut_at_a_short_table(log: Log) -> None:
    log[6].acted.after = 4
    log.events[4:] = [log[6]]


@bauernheinrich
def other_cut(log: Log) -> None:
    log.end_at(6).acted.action.cut.entropy = bytes(32)


@bauernheinrich
def deal_before_the_last_cut(log: Log) -> None:
    log[6].outcomes.extend(log[7].outcomes)
    log.end_at(6)


@bauernheinrich
def wrong_dealer(log: Log) -> None:
    log.end_at(7).outcomes[0].round_started.dealer = v1.SEAT_EAST


@hardenberg
def round_left_out(log: Log) -> None:
    log.end_at(61).outcomes[-1].round_started.round = 6


@bauernheinrich
def other_secret(log: Log) -> None:
    log[1].created.commitment = bytes(32)


@bauernheinrich
def withheld_secret(log: Log) -> None:
    del log[LAST].outcomes[-2]


@bauernheinrich
def stacked_deal(log: Log) -> None:
    """The play fits the revealed hands, but the secret and the cuts give others."""
    log[6].acted.action.cut.entropy = bytes(32 * [9])
    log[2].joined.cut_hash = hashlib.sha256(b"stich.v1 cut" + bytes(32 * [9])).digest()


@bauernheinrich
def other_deal_than_the_open_one(log: Log) -> None:
    deal = log[1].created.settings.open_deals.add(hands=round_end(log[LAST]).deal.hands)
    north, east = (hand.cards for hand in deal.hands[:2])
    north.append(east.pop())
    east.append(north.pop(0))
    for cards in (north, east):
        cards.sort(key=deck_order)


@bauernheinrich
def card_that_was_not_held(log: Log) -> None:
    """The revealed deal is the fair one, but the play was not with it."""
    log[9].acted.action.play_card.CopyFrom(log[10].acted.action.play_card)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing")
    check = parser.parse_args().check
    for name, (game, edit) in RECORDS.items():
        edit(log := Log(game))
        path, data = HERE / f"{name}.stich", log.record().SerializeToString()
        if not check:
            path.write_bytes(data)
        elif not path.exists() or path.read_bytes() != data:
            sys.exit(f"{path.name} is out of date. Run tests/lies/forge.py.")


if __name__ == "__main__":
    main()
