#!/usr/bin/env python3
# /// script
# requires-python = ">=3.10"
# dependencies = ["pynacl>=1.5"]
# ///
"""A second opinion on Stich records, written from docs/record-format.md.

It checks the chain, receipts, secrets, cuts, deals and signatures, and that every card played was
held; in rules version 2 also reservations, removals, calls of the clock and comings back. It knows
no rule of play: moves, times and scores are judged by `stich-replay audit`. Of a deleted match's
stub it checks the signatures, and says "deleted".
Exits with 0 where nothing is wrong, 1 where something is wrong, and 2 where it could not judge.
"""

from __future__ import annotations

import argparse
import base64
import hashlib
import itertools
import json
import signal
import struct
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

MAGIC = b"\x0a\x0fstich.v1 record"
STUB_MAGIC, STUB_LIMIT = b"\x0a\x0dstich.v1 stub", 512
SIZE_LIMIT, EVENT_LIMIT = 32 << 20, 250_000
SEATS = {1: "N", 2: "E", 3: "S", 4: "W"}
SUITS = dict(enumerate("CSHD", 1))
RANKS = dict(enumerate("23456789TJQKA", 2))
PLAYER, BOT, CLOCK = 1, 2, 3

# The types of each message's fields, from number 1. `*` marks a list, and `|` its one `oneof`.
LAYOUTS = {
    "MatchEvent": "uint32 bytes Timestamp |MatchCreated |PlayerJoined |SeatActed |MatchAborted "
    "*Outcome enum |PlayerRemoved",
    "MatchCreated": "string Settings uint32 bytes bytes bytes string bytes *TitleHolder bool",
    "Settings": "|HardenbergRules |empty bool Duration Duration *Deal bool Duration "
    "*Reservation Duration Duration",
    "Reservation": "enum string bytes",
    "HardenbergRules": "uint32 uint32 bool bool bool",
    "TitleHolder": "string enum",
    "PlayerJoined": "Player bytes bytes",
    "PlayerRemoved": "enum uint32 bool",
    "Player": "enum string enum enum bytes",
    "SeatActed": "enum SeatAction enum uint32 bytes",
    "SeatAction": "|Card |empty |empty |Challenge |empty |Cut |empty |CallClock |empty",
    "CallClock": "enum",
    "Challenge": "enum",
    "Cut": "bytes",
    "MatchAborted": "enum string",
    "Outcome": "|RoundStarted |Trick |Trick |Trick |SeatWentOut |empty |FalsePassCaught "
    "|RoundEnded |MatchResult",
    "RoundStarted": "uint32 enum enum *Trump",
    "Trump": "enum enum",
    "Trick": "enum *Play sint32",
    "Play": "enum Card",
    "SeatWentOut": "enum uint32",
    "FalsePassCaught": "*enum",
    "RoundEnded": "uint32 bytes Deal *Score *Score",
    "Deal": "*Hand",
    "Hand": "enum *Card uint32",
    "Card": "enum enum",
    "Score": "enum sint32",
    "MatchResult": "enum *Standing",
    "Standing": "enum uint32 sint32 bool",
    "MatchStub": "string Receipt bytes enum enum uint32 bool Timestamp Timestamp bytes",
    "Receipt": "string uint32 bytes bytes",
    "Timestamp": "int64 int32",
    "Duration": "int64 int32",
    "empty": "",
}
# What a varint of each type may be, read as a signed 64-bit number.
WIDTHS = {
    "bool": range(2),
    "uint32": range(2**32),
    "sint32": range(2**32),
    "int32": range(-(2**31), 2**31),
    "enum": range(-(2**31), 2**31),
    "int64": range(-(2**63), 2**63),
}


class Wrong(Exception):
    """The record fails a check."""


class CannotJudge(Exception):
    """The file is no record that this program knows."""


def check(holds: object, problem: str) -> None:
    if not holds:
        raise Wrong(problem)


class Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def has_more(self) -> bool:
        return self._at < len(self._data)

    def take(self, count: int) -> bytes:
        self._at += count
        check(self._at <= len(self._data), "the bytes are cut short")
        return self._data[self._at - count : self._at]

    def varint(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.take(1)[0]
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                check(byte or not shift, "a number is padded")
                check(value < 2**64, "a number is wider than its field")
                return value
        raise Wrong("a number is too long")

    def varints(self) -> Iterator[int]:
        while self.has_more():
            yield self.varint()


class Message:
    """A protobuf message by field number. What two parsers might read differently is refused."""

    def __init__(self, data: bytes) -> None:
        self.fields: dict[int, list[int | bytes]] = {}
        reader = Reader(data)
        for count, key in enumerate(reader.varints()):
            check(count < EVENT_LIMIT + 2, "there are too many fields")
            number, wire_type = divmod(key, 8)
            check(wire_type in (0, 2), "a field has an unknown wire type")
            value = reader.varint()
            self.fields.setdefault(number, []).append(reader.take(value) if wire_type else value)

    def check_layout(self, name: str) -> None:
        """Refuses all that decoding this as a `name` would drop, at any depth."""
        layout = dict(enumerate(LAYOUTS[name].split(), 1))
        check(self.fields.keys() <= layout.keys(), f"{name} has an unknown field")
        check(sum("|" in layout[it] for it in self.fields) <= 1, f"{name} has two of its choices")
        for field, values in self.fields.items():
            is_list, kind = "*" in layout[field], layout[field].lstrip("*|")
            check(is_list or len(values) == 1, f"field {field} of {name} is repeated")
            if kind in WIDTHS:
                for value in values:
                    check(is_list or isinstance(value, int), f"field {field} is not one number")
                    for it in [value] if isinstance(value, int) else Reader(value).varints():
                        fits = (it if it < 2**63 else it - 2**64) in WIDTHS[kind]
                        check(fits, f"a number is wider than its field, {field} of {name}")
            else:
                for blob in self.blobs(field):
                    if kind == "string":
                        check(blob.decode(errors="ignore").encode() == blob, "a text is no UTF-8")
                    elif kind != "bytes":
                        Message(blob).check_layout(kind)

    def number(self, field: int) -> int:
        match self.fields.get(field, [0]):
            case [int(value)] if value < 2**32:
                return value
        raise Wrong(f"field {field} is not one number")

    def blobs(self, field: int) -> list[bytes]:
        values = self.fields.get(field, [])
        check(all(isinstance(it, bytes) for it in values), f"field {field} holds a number")
        return [it for it in values if isinstance(it, bytes)]

    def blob(self, field: int) -> bytes:
        check(len(self.blobs(field)) <= 1, f"field {field} is repeated")
        return b"".join(self.blobs(field))

    def part(self, field: int) -> Message:
        return Message(self.blob(field))

    def parts(self, field: int) -> list[Message]:
        return [Message(it) for it in self.blobs(field)]

    def oneof(self, choices: Iterable[int]) -> tuple[int, Message]:
        found = [field for field in choices if field in self.fields]
        check(len(found) == 1, "not exactly one of the fields of a choice is set")
        return found[0], self.part(found[0])


def sha256(label: str, *parts: bytes) -> bytes:
    return hashlib.sha256(label.encode() + b"".join(parts)).digest()


def as_lines(*lines: object) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def is_signed(key: bytes, signature: bytes, content: bytes) -> bool:
    """libsodium verifies strictly: it refuses small-order and non-canonical values."""
    try:
        VerifyKey(key).verify(content, signature)
    except CryptoError:
        return False
    return True


def card_text(card: Message) -> str:
    return RANKS.get(card.number(2), "?") + SUITS.get(card.number(1), "?")


def hands_of(deal: Message) -> dict[int, list[str]]:
    hands = deal.parts(1)
    seats = [hand.number(1) or place for place, hand in enumerate(hands, 1)]
    check(sorted(seats) == list(SEATS), "a deal is not four hands")
    return {seat: sorted(map(card_text, hands[i].parts(2))) for i, seat in enumerate(seats)}


def shuffled_hands(seed: bytes, is_hardenberg: bool, dealer: int) -> dict[int, list[str]]:
    lowest, packets = (2, [1] * 13) if is_hardenberg else (7, [3, 2, 3])
    deck = [RANKS[rank] + suit for suit in SUITS.values() for rank in range(lowest, 15)]
    blocks = (sha256("", seed, struct.pack(">I", counter)) for counter in itertools.count())
    words = (word for block in blocks for word in struct.unpack(">8I", block))
    for i in range(len(deck) - 1, 0, -1):
        j = next(word for word in words if word < 2**32 - 2**32 % (i + 1)) % (i + 1)
        deck[i], deck[j] = deck[j], deck[i]
    takers = [(dealer + step) % 4 + 1 for size in packets for step in range(4) for _ in range(size)]
    dealt = list(zip(takers, deck, strict=True))
    return {seat: sorted(card for taker, card in dealt if taker == seat) for seat in SEATS}


@dataclass
class Seated:
    key: bytes
    cut_hash: bytes
    joined_at: int
    is_bot: bool
    entropy: bytes = b""
    acted_at: int = 0
    # The player's own last action, and how many moves the clock has made since.
    in_person_at: int = 0
    misses: int = 0
    is_called: bool = False


class Match:
    """The fold of a record's events. The numbers are those of event.proto's fields."""

    def __init__(self, created: Message) -> None:
        self.version = created.number(3)
        if self.version not in (1, 2):
            raise CannotJudge(f"rules version {self.version} is not known to this verifier")
        self.id = created.blob(1).decode("ascii", "replace")
        self.is_hardenberg = created.part(2).oneof((1, 2))[0] == 1
        self.has_clock, self.open_deals = 4 in created.part(2).fields, created.part(2).parts(6)
        self.server_key, self.secret = created.blob(4), created.blob(5)
        self.reservations, self.is_hostless = created.part(2).parts(9), created.number(10) != 0
        self.seats: dict[int, Seated] = {}
        self.rounds_started = self.rounds_ended = self.signed = self.turn = 0
        # The last events that make an earlier `after` stale: a join or deal, and a move.
        self.barrier = self.moved_at = 0
        self.is_over = self.is_deserted = False
        # Of the running round: the open trick, and who laid (False) or took (True) which card.
        self.trick: list[str] = []
        self.moved: list[tuple[int, bool, str]] = []

    def cuts_due(self) -> list[int]:
        return [seat for seat, it in self.seats.items() if it.cut_hash and not it.entropy]

    def need_version_2(self) -> None:
        check(self.version >= 2, "it is not of rules version 1")

    def check_creation(self, created: Message) -> None:
        if self.is_hostless or created.part(2).fields.keys() & {9, 10, 11}:
            self.need_version_2()
        check(created.blob(7) or not self.is_hostless, "a shared rematch names no match before it")
        seats = [it.number(1) for it in self.reservations]
        check(set(seats) <= SEATS.keys(), "a reservation is for no seat")
        names = [it.blob(2) for it in self.reservations]
        keys = [it.blob(3) for it in self.reservations if it.blob(3)]
        is_distinct = all(len(set(it)) == len(it) for it in (seats, names, keys))
        check(is_distinct, "a seat, a name or a key is reserved twice")

    def join(self, joined: Message, sequence: int) -> None:
        player = joined.part(1)
        seat, is_bot = player.number(1), player.number(4) != 0
        check(seat in SEATS and seat not in self.seats, "the seat is not free")
        check(not (is_bot and (player.blob(5) or joined.blob(2))), "a bot has a key or a cut")
        for it in self.reservations:
            has_name, has_key = player.blob(2) == it.blob(2), player.blob(5) == it.blob(3)
            if seat == it.number(1) and not is_bot:
                is_kept = has_name and (has_key or not it.blob(3))
            else:
                is_kept = not has_name and not (has_key and it.blob(3))
            check(is_kept, "the join breaks a reservation")
        self.seats[seat] = Seated(player.blob(5), joined.blob(2), sequence, is_bot)
        self.barrier = sequence if len(self.seats) == 4 else 0

    def remove(self, removed: Message) -> None:
        self.need_version_2()
        check(removed.number(3) or not self.is_hostless, "this rematch has no host")
        check(len(self.seats) < 4, "it removes a player from a full table")
        who = self.seats.pop(removed.number(1), None)
        is_meant = who and who.joined_at == removed.number(2)
        check(is_meant, "it removes a player who does not sit there")

    def call_clock(self, caller: int, seat: int) -> None:
        is_due = seat in self.seats and seat == self.turn != caller
        check(is_due, "it calls the clock on a seat that is not another's on turn")
        called = self.seats[seat]
        check(not called.is_bot, "it calls the clock on a bot")
        check(not (self.has_clock or called.is_called), "that turn has a limit already")
        called.is_called = True

    def act(self, acted: Message, hashes: list[bytes]) -> None:
        seat, actor, after = acted.number(1), acted.number(3), acted.number(4)
        check(seat in self.seats, "nobody sits at the seat")
        who, (kind, detail) = self.seats[seat], acted.part(2).oneof(range(1, 10))
        if kind >= 8:
            self.need_version_2()
        text = {2: "pass", 3: "take", 5: "request-end", 7: "leave", 9: "come-back"}.get(kind) or (
            card_text(detail) if kind == 1
            else f"challenge {SEATS.get(detail.number(1))}" if kind == 4
            else f"call-clock {SEATS.get(detail.number(1))}" if kind == 8
            else f"cut {detail.blob(1).hex()}"
        )  # fmt: skip
        may_act = {
            PLAYER: not who.is_bot,
            BOT: who.is_bot and kind <= 4,
            CLOCK: (self.has_clock or who.is_called) and kind <= 3,
        }
        check(may_act.get(actor), "this actor cannot do that for the seat")
        earliest = max(
            who.joined_at,
            self.barrier,
            who.acted_at if kind <= 5 else 0,
            who.in_person_at if kind >= 8 else 0,
            self.moved_at if kind <= 3 or kind == 8 else 0,
            len(hashes) if actor != PLAYER else 0,
        )
        check(earliest <= after <= len(hashes), "the action is stale, or answers no event")
        check(kind in (6, 7) or self.rounds_started, "the cards are not dealt")
        check(kind != 9 or who.misses >= 2, "the seat comes back, and is not away")
        who.acted_at = len(hashes) + 1
        who.misses += actor == CLOCK
        if actor == PLAYER:
            who.in_person_at, who.misses = who.acted_at, 0
            who.is_called &= kind > 3 and kind != 7
        self.moved_at = who.acted_at if kind <= 3 else self.moved_at
        if who.key and actor == PLAYER:
            lines = (self.id, SEATS[seat], after, hashes[after - 1].hex(), text)
            signed = is_signed(who.key, acted.blob(5), as_lines("stich.v1 action", *lines))
            check(signed, "the player's key did not sign the action")
            self.signed += 1
        else:
            check(not acted.blob(5), "there is a signature where none is due")
        if kind == 1:
            self.trick.append(text)
            self.moved.append((seat, False, text))
        elif kind == 3:
            self.moved += [(seat, True, card) for card in self.trick]
            self.trick = []
        elif kind == 6:
            who.entropy, is_due = detail.blob(1), len(self.seats) == 4 and seat in self.cuts_due()
            check(is_due, "the cut is not due")
            fits = len(who.entropy) == 32 and sha256("stich.v1 cut", who.entropy) == who.cut_hash
            check(fits, "the cut is not the one that the seat joined with")
        elif kind == 7:
            who.is_bot, self.is_deserted = True, len(self.seats) == 4 and not self.rounds_started
            if len(self.seats) < 4:
                del self.seats[seat]
        elif kind == 8:
            self.call_clock(seat, detail.number(1))

    def follow(self, outcome: Message, sequence: int) -> None:
        kind, detail = outcome.oneof(range(1, 10))
        is_running = self.rounds_started > self.rounds_ended
        if kind == 1:
            check(len(self.seats) == 4 and not self.cuts_due(), "the deal comes before the cuts")
            check(not is_running, "a round starts before the last one's secret is revealed")
            self.rounds_started, self.barrier = self.rounds_started + 1, sequence
            expected = (self.rounds_started, self.rounds_ended % 4 + 1)
            check((detail.number(1), detail.number(2)) == expected, "wrong round or dealer")
        elif kind in (2, 4):
            self.trick = []
        elif kind == 8:
            check(is_running and detail.number(1) == self.rounds_started, "no such round is on")
            self.end_round(detail.blob(2), hands_of(detail.part(3)))
        elif kind == 9:
            check(not is_running, "the match ends without its last round's secret")
            self.is_over = True

    def end_round(self, secret: bytes, hands: dict[int, list[str]]) -> None:
        is_next = len(secret) == 32 and sha256("stich.v1 secret", secret) == self.secret
        check(is_next, "the secret is not the one that the server committed to")
        if self.rounds_ended < len(self.open_deals):
            expected = hands_of(self.open_deals[self.rounds_ended])
        else:
            cuts = (self.seats[seat].entropy or bytes(32) for seat in SEATS)
            seed = sha256("stich.v1 deal", secret, *cuts)
            expected = shuffled_hands(seed, self.is_hardenberg, self.rounds_ended % 4 + 1)
        check(hands == expected, "the deal is not the one that was due")
        for seat, is_taken, card in self.moved:
            check(is_taken or card in hands[seat], f"{SEATS[seat]} played {card} and never held it")
            (hands[seat].append if is_taken else hands[seat].remove)(card)
        self.secret, self.trick, self.moved = secret, [], []
        self.rounds_ended += 1


Receipt = tuple[str, int, bytes, bytes]


def receipt_in(it: Message) -> Receipt:
    return it.blob(1).decode("ascii", "replace"), it.number(2), it.blob(3), it.blob(4)


def signed_event(receipt: Receipt, key: bytes, match_id: str) -> tuple[int, bytes]:
    """The sequence and the hash that this key vouches for in this match."""
    named, at, hash, signature = receipt
    signed = is_signed(key, signature, as_lines("stich.v1 receipt", named, at, hash.hex()))
    check(signed and named == match_id, f"the receipt for event {at} is not this match's")
    return at, hash


def verify_stub(data: bytes, receipts: list[Receipt], trusted: bytes | None) -> str:
    check(len(data) <= STUB_LIMIT, "the stub is too long")
    stub = Message(data)
    stub.check_layout("MatchStub")
    key, signature, own = stub.blob(3), stub.blob(10), receipt_in(stub.part(2))
    is_last = data[-66:] == b"\x52\x40" + signature
    check(is_last and is_signed(key, signature, data[:-66]), "its key did not sign the stub")
    check(trusted in (None, key), f"the stub is signed by another key, {key.hex()}")
    end, last_hash = signed_event(own, key, own[0])
    for at, hash in [signed_event(it, key, own[0]) for it in receipts]:
        fits = at < end or (at, hash) == (end, last_hash)
        check(fits, f"the receipt for event {at} is for another history")
    check(not receipts, "the match is deleted, so nothing can bear the receipt out")
    return (
        f"deleted: {'aborted' if stub.number(4) == 5 else 'played to its end'} at event {end}, "
        f"{'confirmed' if trusted else 'unconfirmed'} server key {key.hex()}"
    )


def verify(data: bytes, receipts: list[Receipt], trusted: bytes | None) -> str:
    """Returns what was checked, or raises."""
    if data.startswith(STUB_MAGIC):
        return verify_stub(data, receipts, trusted)
    if not data.startswith(MAGIC) or len(data) > SIZE_LIMIT:
        raise CannotJudge(f"this is not a Stich stub, or record of up to {SIZE_LIMIT >> 20} MiB")
    record = Message(data)
    events, last = record.blobs(2), record.part(3)
    check(record.blob(1) and events and set(record.fields) == {1, 2, 3}, "a part is missing or new")
    check(set(last.fields) == {1, 2, 3, 4}, "the receipt is not its four fields")
    hashes: list[bytes] = []
    for sequence, encoded in enumerate(events, 1):
        try:
            event = Message(encoded)
            link = (sequence, hashes[-1] if hashes else b"")
            check((event.number(1), event.blob(2)) == link, "the chain is broken")
            cause, detail = event.oneof((4, 5, 6, 7, 10))
            check((cause == 4) == (sequence == 1), "a match is created by its first event alone")
            if cause == 4:
                match = Match(detail)
            # After the version, since a newer one may have more fields.
            event.check_layout("MatchEvent")
            check(not match.is_over, "the match is over")
            if cause == 4:
                match.check_creation(detail)
            elif cause == 5:
                match.join(detail, sequence)
            elif cause == 6:
                match.act(detail, hashes)
            elif cause == 7:
                check(detail.number(1) != 1 or not match.is_hostless, "this rematch has no host")
            else:
                match.remove(detail)
            match.turn = event.number(9)
            for outcome in event.parts(8):
                match.follow(outcome, sequence)
            check(match.is_over or not (cause == 7 or match.is_deserted), "this must end the match")
        except Wrong as wrong:
            raise Wrong(f"event {sequence}: {wrong}") from None
        hashes.append(sha256("stich.v1 event", encoded))
    key = match.server_key
    check(trusted in (None, key), f"the record is signed by another key, {key.hex()}")
    check(last.number(2) == len(events), "the record's receipt is not for its last event")
    for it in [receipt_in(last), *receipts]:
        at, hash = signed_event(it, key, match.id)
        check(hashes[at - 1 : at] == [hash], f"the receipt for event {at} is for another history")
    cutters = "".join(SEATS[seat] for seat, it in sorted(match.seats.items()) if it.entropy)
    return (
        f"{'sound' if match.is_over else 'sound so far'}: events {len(events)}, "
        f"deals {match.rounds_ended} (open {min(match.rounds_ended, len(match.open_deals))}), "
        f"signed actions {match.signed}, cut by {cutters or 'nobody'}, "
        f"{'confirmed' if trusted or receipts else 'unconfirmed'} server key {key.hex()}"
    )


def receipt(path: str) -> Receipt:
    """Reads protobuf's JSON form, which has two spellings of a name and two of base64."""
    try:
        it = json.loads(Path(path).read_bytes())
        hash, signature = (base64.urlsafe_b64decode(it[k] + "==") for k in ("hash", "signature"))
        return str(it.get("matchId") or it["match_id"]), int(it["sequence"]), hash, signature
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise argparse.ArgumentTypeError(f"{path} is no receipt: {error!r}") from None


def key(text: str) -> bytes:
    if len(text) != 64:
        raise ValueError
    return bytes.fromhex(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", nargs="+", type=Path, metavar="RECORD")
    add = parser.add_argument
    add("--receipt", type=receipt, action="append", default=[], help="a player's, as JSON")
    add("--trust", type=key, metavar="HEXKEY", help="the key that the server must have")
    arguments, statuses = parser.parse_args(), set()
    for path in arguments.records:
        try:
            with path.open("rb") as file:
                verdict = verify(file.read(SIZE_LIMIT + 1), arguments.receipt, arguments.trust)
        except Wrong as wrong:
            verdict = f"WRONG: {wrong}"
            statuses.add(1)
        except (CannotJudge, OSError) as error:
            verdict = f"not judged: {error}"
            statuses.add(2)
        print(f"{str(path) if str(path).isprintable() else ascii(str(path))}: {verdict}")
    return min(statuses, default=0)


if __name__ == "__main__":
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.exit(main())
