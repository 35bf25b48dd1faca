"""Writes this folder's records, from those in tests/cases. With --check, fails where they differ.

The forger is an operator who holds every key, so each record has one fault and no other.
"""

import argparse
import functools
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

    def insert(self, sequence: int, seat: v1.Seat, action: str) -> None:
        """Adds a side action at the time of the event before. All from there answer the latest."""
        before = self[sequence - 1]
        acted = v1.SeatActed(seat=seat, action=stich.parse_action(action), actor=v1.ACTOR_PLAYER)
        event = v1.MatchEvent(time=before.time, turn=before.turn, acted=acted)
        self.events.insert(sequence - 1, event)
        for after, event in enumerate(self.events[sequence - 1 :], sequence - 1):
            event.acted.after = after

    def give_to_the_clock(self, *sequences: int) -> None:
        for acted in (self[it].acted for it in sequences):
            acted.actor, acted.signature = v1.ACTOR_CLOCK, b""

    def end_with_removal(self, sequence: int, seat: v1.Seat, join_sequence: int) -> None:
        removed = v1.PlayerRemoved(seat=seat, join_sequence=join_sequence)
        self.end_at(sequence).CopyFrom(v1.MatchEvent(time=self[sequence].time, removed=removed))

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
# Less than the time between two events.
HALF_A_SECOND = 500_000_000


# North's moves in these events of Bauernheinrich happen to be the lot's: 20, 24, 32, 36 and 40.
CALL, BACK, SECOND_CALL, SECOND_BACK = 20, 27, 34, 43


def version_2(edit: Edit) -> Edit:
    """North is called, is away and comes back, twice. In between she moves, which ends the call."""

    @functools.wraps(edit)
    def prepared(log: Log) -> object:
        created, north, west = log[1].created, log[2].joined.player, log[5].joined.player
        created.rules_version, created.settings.call_limit.nanos = 2, HALF_A_SECOND
        for it in (north, west):
            created.settings.reservations.add(seat=it.seat, name=it.name, public_key=it.public_key)
        log.give_to_the_clock(20, 24, 32, 36, 40)
        log.insert(CALL, v1.SEAT_EAST, "call-clock N")
        log.insert(BACK, v1.SEAT_NORTH, "come-back")
        log.insert(SECOND_CALL, v1.SEAT_SOUTH, "call-clock N")
        log.insert(SECOND_BACK, v1.SEAT_NORTH, "come-back")
        return edit(log)

    return bauernheinrich(prepared)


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
    log.end_at(10)
    log.give_to_the_clock(10)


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


@version_2
def honest_version_2(log: Log) -> None:
    """The clock's moves do not make a coming back stale."""
    log[BACK].acted.after = CALL


@version_2
def call_that_nobody_signed(log: Log) -> None:
    log.overwrite(CALL, acted={"signature": sign(v1.SEAT_EAST, "something else")})


@version_2
def call_on_a_seat_not_on_turn(log: Log) -> None:
    log.end_at(CALL).acted.action.call_clock.seat = v1.SEAT_SOUTH


@version_2
def call_on_oneself(log: Log) -> None:
    log.end_at(CALL).acted.seat = v1.SEAT_NORTH


@version_2
def clock_without_a_call(log: Log) -> None:
    del log.events[CALL - 1]
    log.end_at(CALL).acted.after = CALL - 1


@version_2
def clock_after_the_called_player_moved(log: Log) -> None:
    del log.events[SECOND_CALL - 1]
    log.end_at(SECOND_CALL).acted.after = SECOND_CALL - 1


@version_2
def call_used_twice(log: Log) -> None:
    log.end_at(SECOND_CALL).acted.CopyFrom(log[CALL].acted)


@version_2
def call_for_an_earlier_turn(log: Log) -> None:
    """It is after East's last action, but before another seat's move."""
    log.end_at(CALL).acted.after = CALL - 2


@version_2
def come_back_used_twice(log: Log) -> None:
    log.end_at(SECOND_BACK).acted.CopyFrom(log[BACK].acted)


@version_2
def removal_at_a_full_table(log: Log) -> None:
    log.end_with_removal(6, v1.SEAT_EAST, 3)


@version_2
def removal_of_another_join(log: Log) -> None:
    log.end_with_removal(4, v1.SEAT_EAST, 2)


@version_2
def reserved_seat_under_another_key(log: Log) -> None:
    log.end_at(2).joined.player.public_key = bytes(key_of(9).verify_key)


@version_2
def reserved_seat_under_another_name(log: Log) -> None:
    log.end_at(5).joined.player.name = "Mallory"


@version_2
def reserved_name_in_another_seat(log: Log) -> None:
    name = log[5].joined.player.name
    log.end_at(3).joined.player.name = name


@bauernheinrich
def removal_in_version_1(log: Log) -> None:
    log.end_with_removal(4, v1.SEAT_EAST, 3)


@bauernheinrich
def call_in_version_1(log: Log) -> None:
    log.insert(CALL, v1.SEAT_EAST, "call-clock N")
    log.end_at(CALL)


@bauernheinrich
def come_back_in_version_1(log: Log) -> None:
    log[1].created.settings.turn_limit.nanos = HALF_A_SECOND
    log.give_to_the_clock(20, 24)
    log.insert(25, v1.SEAT_NORTH, "come-back")
    log.end_at(25)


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
