"""A match's events as far as they are checked, and the receipts that bind the server to them."""

from collections.abc import Iterable

from google.protobuf.message import DecodeError

from stich import v1
from stich._crypto import action_text, cut_hash, event_hash, is_signed, receipt_text
from stich._deal import SEATS
from stich._require import require
from stich._rounds import Rounds
from stich._stay import MOVES, Stay, respects
from stich._text import seat_name
from stich._wire import check_no_surplus
from stich.errors import Contradiction, VersionUnknown

#: The newest edition of the rules and events that this package can check.
RULES_VERSION = 2


def decode(encoded: bytes) -> v1.MatchEvent:
    try:
        return v1.MatchEvent.FromString(encoded)
    except DecodeError:
        raise Contradiction("an event cannot be decoded") from None


class Log:
    """Knows no rule of play: those are for the audit."""

    def __init__(
        self, match_id: str, server_key: bytes | None, receipts: Iterable[v1.Receipt] = ()
    ) -> None:
        self.match_id = match_id
        self.server_key = server_key
        self.encoded: list[bytes] = []
        self.hashes: list[bytes] = []
        self.stays: list[Stay] = []
        self.result: v1.MatchResult | None = None
        #: The event that filled the table; zero until then.
        self.filled_at = 0
        self._seated: dict[int, Stay] = {}
        self._rounds = Rounds(v1.MatchCreated())
        self._turn = v1.SEAT_UNSPECIFIED
        self._rules_version = self._dealt_at = self._moved_at = 0
        self._receipts = {receipt.sequence: receipt for receipt in receipts}

    def __len__(self) -> int:
        return len(self.hashes)

    @property
    def receipts(self) -> list[v1.Receipt]:
        """The newest for an event in this log, then those for events still to come."""
        return [self._receipts[sequence] for sequence in sorted(self._receipts)]

    @property
    def promised(self) -> int:
        """The last event for which the server has signed."""
        return max(self._receipts, default=0)

    def is_reserved(self, seat: int) -> bool:
        return any(it.seat == seat for it in self._rounds.settings.reservations)

    def cuts_due(self) -> set[int]:
        if not self.filled_at or self.result is not None:
            return set()
        return {seat for seat, it in self._seated.items() if it.joined.cut_hash and not it.entropy}

    def add(self, sequence: int, encoded: bytes) -> None:
        """Takes the next event, or compares one that is known."""
        hash = event_hash(encoded)
        if sequence <= len(self):
            require(hash == self.hashes[sequence - 1], f"event {sequence} has changed")
            return
        event = decode(encoded)
        # Before all other checks: under other rules, what fails them may be honest.
        version = event.created.rules_version
        if sequence == 1 and event.HasField("created") and not 1 <= version <= RULES_VERSION:
            raise VersionUnknown(
                f"the match has rules version {version}, which this client cannot check"
            )
        check_no_surplus(v1.MatchEvent.DESCRIPTOR, encoded, f"event {sequence}")
        require(event.sequence == sequence, f"event {event.sequence} came in place of {sequence}")
        require(
            event.previous_hash == (self.hashes[-1] if self.hashes else b""),
            f"event {sequence} does not follow from the events before it: the history is forked",
        )
        if held := self._receipts.get(sequence):
            require(
                held.hash == hash, f"event {sequence} is not the one that it gave a receipt for"
            )
        self._apply(event)
        self.encoded.append(encoded)
        self.hashes.append(hash)

    def add_receipt(self, receipt: v1.Receipt) -> None:
        """One for an event still to come is compared when that event does."""
        sequence = receipt.sequence
        require(sequence and receipt.match_id == self.match_id, "a receipt is not for this match")
        require(
            is_signed(self.server_key or b"", receipt_text(receipt), receipt.signature),
            f"the receipt for event {sequence} is not signed by the match's server key",
        )
        if sequence <= len(self):
            known = self.hashes[sequence - 1]
        else:
            known = self._receipts.get(sequence, receipt).hash
        require(receipt.hash == known, f"the receipt for event {sequence} is for another history")
        self._receipts[sequence] = receipt
        # A receipt vouches for all that its event is chained to.
        for superseded in sorted(it for it in self._receipts if it <= len(self))[:-1]:
            del self._receipts[superseded]

    def check_view(self, view: v1.View) -> None:
        """Compares the view of the last event with all that the events say without any rule."""
        for seat in set(view.cuts_due) - self.cuts_due():
            why = "none is due" if self.filled_at else "the table is not full"
            raise Contradiction(f"it asks for {seat_name(seat)}'s cut, but {why}")
        logged = [self._seated[seat].joined.player for seat in sorted(self._seated)]
        require(
            [(it.seat, it.name, it.public_key) for it in view.players]
            == [(it.seat, it.name, it.public_key) for it in logged],
            "the view and the events differ on the players",
        )
        require(view.turn == self._turn, "the view and the events differ on the turn")
        require(view.round == self._rounds.current, "the view and the events differ on the round")
        require(
            not view.legal_moves or view.viewer == view.turn, "the view offers moves out of turn"
        )
        # A view does not count deals for more rounds than the match can have.
        given = len(self._rounds.settings.open_deals)
        require(
            min(given, max(view.round, 1)) <= view.open_deal_count <= given,
            "the view and the events differ on the open deals",
        )

    def _apply(self, event: v1.MatchEvent) -> None:
        at, cause = f"event {event.sequence}", event.WhichOneof("cause")
        require(self.result is None, f"{at} comes after the match's end")
        require((cause == "created") == (event.sequence == 1), f"{at} is out of place")
        if cause == "created":
            self._create(event.created)
        elif cause == "joined":
            self._join(event.joined, at)
        elif cause == "removed":
            self._remove(event.removed, at)
        elif cause == "acted":
            self._act(event.acted, at)
        for outcome in event.outcomes:
            if outcome.HasField("round_started"):
                require(self.filled_at and not self.cuts_due(), f"{at} deals before all have cut")
                self._dealt_at = event.sequence
            elif outcome.HasField("match_ended"):
                self.result = outcome.match_ended
            cuts = [it.entropy or bytes(32) for _, it in sorted(self._seated.items())]
            self._rounds.follow(outcome, cuts, at)
        self._turn = event.turn

    def _create(self, created: v1.MatchCreated) -> None:
        require(created.match_id == self.match_id, "the events are those of another match")
        expected = created.server_key if self.server_key is None else self.server_key
        require(
            created.server_key == expected,
            f"the match's server key is {created.server_key.hex()}, not {expected.hex()}",
        )
        require(created.settings.HasField("game"), "event 1 names no game")
        self.server_key, self._rounds = expected, Rounds(created)
        self._rules_version = created.rules_version

    def _join(self, joined: v1.PlayerJoined, at: str) -> None:
        seat, reservations = joined.player.seat, self._rounds.settings.reservations
        require(seat in SEATS and seat not in self._seated, f"{at} fills no free seat")
        is_due = all(respects(joined.player, it) for it in reservations)
        require(is_due, f"{at} breaks a reservation")
        self._seated[seat] = Stay(joined, len(self) + 1)
        self.stays.append(self._seated[seat])
        if len(self._seated) == len(SEATS):
            self.filled_at = len(self) + 1

    def _remove(self, removed: v1.PlayerRemoved, at: str) -> None:
        self._require_version_2(at)
        require(not self.filled_at, f"{at} removes a player from a full table")
        stay = self._seated.get(removed.seat)
        is_meant = stay and stay.joined_at == removed.join_sequence
        require(is_meant, f"{at} removes a player who does not sit there")
        self._seated.pop(removed.seat).removed_at = len(self) + 1

    def _require_version_2(self, at: str) -> None:
        require(self._rules_version >= 2, f"{at} is not of rules version 1")

    def _act(self, acted: v1.SeatActed, at: str) -> None:
        stay, who = self._seated.get(acted.seat), seat_name(acted.seat)
        if stay is None:
            raise Contradiction(f"{at} is an action of an empty seat")
        stay.check_actor(acted, self._rounds.settings.HasField("turn_limit"), at)
        if acted.actor == v1.ACTOR_PLAYER and stay.joined.player.public_key:
            self._check_signature(acted, stay, at)
        self._rounds.note_action(acted.seat, acted.action)
        stay.note(acted, len(self) + 1)
        kind = acted.action.WhichOneof("kind")
        if kind in ("call_clock", "come_back"):
            self._require_version_2(at)
        if kind in MOVES:
            self._moved_at = stay.acted_at
        elif kind == "cut":
            require(acted.seat in self.cuts_due(), f"{at} is a cut that was not due")
            entropy = acted.action.cut.entropy
            fits = len(entropy) == 32 and cut_hash(entropy) == stay.joined.cut_hash
            require(fits, f"{at} is not the cut that {who} joined with")
            stay.entropy = entropy
        elif kind == "call_clock":
            self._call_clock(acted.seat, acted.action.call_clock.seat, at)
        elif kind == "leave" and not self.filled_at:
            del self._seated[acted.seat]

    def _call_clock(self, caller: int, seat: int, at: str) -> None:
        is_due = seat in self._seated and seat == self._turn != caller
        require(is_due, f"{at} calls the clock on a seat that is not another's on turn")
        self._seated[seat].is_called = True

    def _check_signature(self, acted: v1.SeatActed, stay: Stay, at: str) -> None:
        who = seat_name(acted.seat)
        require(acted.after <= len(self), f"{at} answers an event that is not there")
        # A signature that is used twice, or that was refused as stale and kept, fails here.
        earliest = max(self.filled_at, self._dealt_at, stay.earliest(acted.action, self._moved_at))
        require(acted.after >= earliest, f"{at} uses what {who} signed for an earlier moment")
        seen, key = self.hashes[acted.after - 1], stay.joined.player.public_key
        text = action_text(self.match_id, acted.seat, acted.after, seen, acted.action)
        require(is_signed(key, text, acted.signature), f"{who}'s key did not sign {at}")
