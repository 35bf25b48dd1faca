"""One seat in one match."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from nacl.signing import SigningKey

from stich import v1
from stich._crypto import action_text, event_hash
from stich._follow import Follower, Update
from stich._join import take_seat
from stich._log import Log, decode
from stich._require import require
from stich._seat_file import forget_seat, load_seat, save_seat
from stich._seat_state import SeatState
from stich._stay import Stay
from stich._text import parse_action
from stich._transport import Transport
from stich.errors import (
    Contradiction,
    LimitReached,
    MatchOver,
    NotAllowed,
    Refused,
    SeatFileError,
    ShuttingDown,
    Stale,
    StoreUnavailable,
)


class Player:
    """A seat that `Client.join` has taken.

    It cuts while `play` or `watch` runs, so call one of them soon: the server aborts a match whose
    cuts are late. Other threads may `act` and `leave` meanwhile. Once it has raised a
    `Contradiction`, it sends nothing more.
    """

    def __init__(
        self, transport: Transport, state: SeatState, server_key: bytes | None, path: Path | None
    ) -> None:
        """Internal: use `Client.join`."""
        log = Log(state.request.match_id, server_key or state.server_key or None, state.receipts)
        self._transport, self._state, self._path = transport, state, path
        self._pinned_key = server_key
        self._follower = Follower(transport, log, self.token, is_seat=True)
        self._key = SigningKey(state.signing_key)
        self._view = v1.View()
        self._delivered = 0
        self._acted_at = 0
        self._catch_up()
        self._raise_if_removed()
        with self._follower.checking():
            if self._stay(log).has_left:
                raise SeatFileError(f"{path} holds a seat that has been given up; use a new file")
        self._cut_if_due()

    @property
    def match_id(self) -> str:
        return self._state.request.match_id

    @property
    def seat(self) -> v1.Seat:
        return self._state.request.seat or self._state.reply.seat

    @property
    def token(self) -> str:
        """The seat's bearer token, which shows its hand in `Client.view`."""
        return self._state.reply.seat_token

    @property
    def view(self) -> v1.View:
        """The latest view that has been checked. `watch` and `play` move it on."""
        return self._view

    @property
    def receipt(self) -> v1.Receipt:
        """The latest receipt: what to keep for `stich-replay audit --receipt`."""
        return self._state.receipts[-1]

    def play(self, choose: Callable[[v1.View], v1.SeatAction | str]) -> v1.MatchResult:
        """Plays to the match's end, asking `choose` whenever the seat is on turn.

        After a side action, or a choice that came too late, it asks again with a newer view.
        A choice that the rules refuse is raised, and `play` may then be called again.
        """
        while True:
            with closing(self.watch()) as updates:
                for update in updates:
                    view = update.view
                    if view.legal_moves and view.sequence >= self._acted_at:
                        action = choose(view)
                        try:
                            self.act(action, view)
                        except (Stale, MatchOver):
                            break
                else:
                    return self._view.result
            # A new stream skips the views that have queued up in the old one.
            time.sleep(0.05)

    def watch(self) -> Generator[Update, None, None]:
        """The match as it is now, then each change, to its end.

        Every event is delivered once, from the first, even over several calls. The update that
        shows this player's removal from the table is followed by `NotAllowed`.
        """
        with closing(self._follower.views()) as views:
            for view, receipt in views:
                self._accept(view)
                self._cut_if_due()
                update = self._follower.update(self._delivered, view, receipt)
                self._delivered = max(self._delivered, view.sequence)
                yield update
                self._raise_if_removed()

    def act(self, action: v1.SeatAction | str, view: v1.View | None = None) -> v1.MatchEvent:
        """Signs and sends an action, or its text, and returns the event that records it.

        `view` is the one from `watch` that the action answers; by default the latest.
        """
        if isinstance(action, str):
            action = parse_action(action)
        if not isinstance(action, v1.SeatAction):
            raise TypeError(f"an action is a SeatAction or its text, not {type(action).__name__}")
        if action.HasField("cut"):
            raise ValueError("the player cuts by itself, when that is safe")
        view = view or self._view
        with self._follower.checking() as log:
            if log.hashes[view.sequence - 1 : view.sequence] != [view.hash]:
                raise ValueError("the view is not one that this player has been given by `watch`")
        return self._send(action, view.sequence)

    def leave(self) -> None:
        """Gives up the seat for good. Does nothing where it is gone, or the match is over."""
        while True:
            self._catch_up()
            with self._follower.checking() as log:
                if self._is_gone(log) or log.result is not None:
                    return
            with suppress(Stale, MatchOver):
                self.act("leave")
                return
            time.sleep(0.05)

    def rematch(self, *, seat_file: str | os.PathLike[str] | None = None) -> Player:
        """Opens the one rematch that all at this table share, and takes this seat in it.

        The name, the honorific and the key stay. The rematch needs a `seat_file` of its own.
        """
        request, state = v1.OpenRematchRequest(match_id=self.match_id), self._state
        opened = self._transport.call("OpenRematch", request, v1.OpenRematchResponse, self.token)
        wanted = v1.JoinMatchRequest(match_id=opened.match_id, honorific=state.request.honorific)
        path = None if seat_file is None else Path(seat_file).resolve()
        state = take_seat(self._transport, wanted, state.signing_key, opened.invitation.token, path)
        return Player(self._transport, state, self._pinned_key, path)

    def _catch_up(self) -> None:
        with closing(self._follower.views()) as views:
            self._accept(next(views)[0])

    def _accept(self, view: v1.View) -> None:
        with self._follower.checking() as log:
            self._stay(log)
            self._keep_receipts(log)
            if view.sequence >= self._view.sequence:
                self._view = view

    def _stay(self, log: Log) -> Stay:
        """This player's join, which the log must hold just as it was sent.

        A key may serve several joins, and is public. The cut is this join's alone.
        """
        sent = self._state.request
        for stay in log.stays:
            logged = stay.joined.player
            if (logged.public_key, stay.joined.cut_hash) == (sent.public_key, sent.cut_hash):
                name = sent.name or (logged.name if log.is_reserved(self.seat) else "")
                asked = (self.seat, name, sent.honorific, v1.BOT_UNSPECIFIED)
                is_ours = (logged.seat, logged.name, logged.honorific, logged.bot) == asked
                require(is_ours, "its log has another seat or name for this key")
                return stay
        raise Contradiction(
            "it accepted the join, but its log has no join with this player's key and cut_hash"
        )

    def _raise_if_removed(self) -> None:
        with self._follower.checking() as log:
            if 0 < self._stay(log).removed_at <= self._view.sequence:
                raise NotAllowed("this player has been removed from the table")

    def _keep_receipts(self, log: Log) -> None:
        state, path = self._state, self._path
        if path and self._stay(log).removed_at:
            forget_seat(path, state)
        elif path and log.receipts != state.receipts:
            # Another program may share the file. Its receipts bind the server too.
            kept = load_seat(path, state.request) or state
            if kept.entropy != state.entropy:
                raise SeatFileError(f"{path} now holds another player's seat")
            for receipt in (it for it in kept.receipts if it not in state.receipts):
                log.add_receipt(receipt)
            save_seat(path, replace(state, server_key=log.server_key or b"", receipts=log.receipts))
        state.receipts = log.receipts

    def _is_gone(self, log: Log) -> bool:
        stay = self._stay(log)
        return stay.has_left or stay.removed_at > 0

    def _is_cut_due(self, log: Log) -> bool:
        return self.seat in log.cuts_due() and not self._is_gone(log)

    def _cut_if_due(self) -> None:
        """The cut answers the event that filled the table, for which a receipt is on disk by now.

        No other history fits that receipt, so a restart cannot lead to a second `after`.
        """
        with self._follower.checking() as log:
            is_vouched_for = log.filled_at <= self._view.sequence
            if self._acted_at > log.filled_at or not (is_vouched_for and self._is_cut_due(log)):
                return
        try:
            self._send(v1.SeatAction(cut=v1.Cut(entropy=self._state.entropy)), log.filled_at)
        except (LimitReached, ShuttingDown, StoreUnavailable):
            raise
        except Refused as refusal:
            # An honest server refuses only where the match has just been aborted.
            self._catch_up()
            with self._follower.checking():
                problem = f"it has seen a cut that was due, and refused it with {refusal.reason}"
                require(not self._is_cut_due(log), problem)

    def _send(self, action: v1.SeatAction, after: int) -> v1.MatchEvent:
        with self._follower.checking() as log:
            text = action_text(self.match_id, self.seat, after, log.hashes[after - 1], action)
        signature = self._key.sign(text).signature
        request = v1.ActRequest(
            match_id=self.match_id, after=after, action=action, signature=signature
        )
        with self._follower.noticing_loss():
            reply = self._transport.call("Act", request, v1.ActResponse, self.token)
        sent = (self.seat, v1.ACTOR_PLAYER, after, action, signature)
        with self._follower.checking(reply.receipt, [reply.encoded_event]):
            event = decode(reply.encoded_event)
            it = event.acted
            is_ours = (it.seat, it.actor, it.after, it.action, it.signature) == sent
            require(is_ours and event.sequence > after, "it recorded another action than was sent")
            require(
                (reply.receipt.sequence, reply.receipt.hash)
                == (event.sequence, event_hash(reply.encoded_event)),
                f"the receipt for the action is not for its event, {event.sequence}",
            )
            log.add_receipt(reply.receipt)
            self._acted_at = max(self._acted_at, event.sequence)
            self._keep_receipts(log)
        return event
