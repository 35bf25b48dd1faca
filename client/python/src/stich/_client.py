"""Every call of the API."""

from __future__ import annotations

import os
import uuid
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path

import grpc

from stich import v1
from stich._crypto import key_bytes, new_signing_key
from stich._follow import Follower, Update
from stich._join import take_seat
from stich._log import Log
from stich._player import Player
from stich._replay import Replay
from stich._results import results
from stich._transport import Retry, Transport
from stich.errors import MatchOver, SeatTaken

_EXPORT_SECONDS = 600.0


class Client:
    """A connection to one server, which threads may share. Close it, or use it in a `with`.

    Every call is sent again until it is answered, and takes effect once. A `token` is the
    operator's, the host's, an invitation or a seat's; without one the caller is a spectator.

    Args:
        url: `http://HOST:PORT`, or `https://HOST:PORT` for TLS.
        server_key: The key, as bytes or hex, that must sign what `join` and `watch` are shown.
            Without it, each match's first event is believed.
        root_certificates: PEM, in place of the usual certificate authorities.
        patience: For how many seconds of an outage to keep trying. May be `math.inf`.
        language: `"en"` or `"de"`, for words for people: each view's `guide`, an update's
            `sentences` and a refusal's `localized_message`. Any other gets English.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:50051",
        *,
        server_key: bytes | str | None = None,
        root_certificates: bytes | None = None,
        patience: float = 60.0,
        language: str | None = None,
    ) -> None:
        self._server_key = None if server_key is None else key_bytes(server_key, "server_key")
        self._transport = Transport(url, root_certificates, patience, language)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends all calls, in other threads too. No seat is given up."""
        self._transport.close()

    def create(
        self,
        settings: v1.Settings,
        *,
        bots: int | Iterable[v1.BotSeat] = 0,
        previous_match_id: str = "",
        rules_version: int = 0,
        request_id: str | None = None,
        token: str | None = None,
    ) -> v1.CreateMatchResponse:
        """Opens a match. A number of `bots` seats that many heuristic ones.

        `rules_version=2` asks for seats for people; unset, it is the lowest that has the settings.
        Pass a stored `request_id` (a random UUID) to get the same match after a restart.
        """
        if isinstance(bots, int):
            if not 0 <= bots <= 4:
                raise ValueError(f"a table seats 0 to 4 bots, not {bots}")
            bots = [v1.BotSeat()] * bots
        request = v1.CreateMatchRequest(
            request_id=request_id or str(uuid.uuid4()),
            settings=settings,
            bots=bots,
            previous_match_id=previous_match_id,
            rules_version=rules_version,
        )
        return self._transport.call("CreateMatch", request, v1.CreateMatchResponse, token)

    def join(
        self,
        match_id: str,
        name: str = "",
        *,
        seat: v1.Seat = v1.SEAT_UNSPECIFIED,
        honorific: v1.Honorific = v1.HONORIFIC_UNSPECIFIED,
        token: str | None = None,
        seat_file: str | os.PathLike[str] | None = None,
        signing_key: bytes | str | None = None,
    ) -> Player:
        """Takes a seat, with a fresh cut and the player's own `signing_key`, or else a fresh one.

        At a reserved seat, `token` is the invitation, and an empty `name` means the reserved one.

        With a `seat_file`, a later call returns to that seat, whatever its other arguments. The
        file has mode 0600, and holds the seat's secrets, with the key, and its latest receipts.
        """
        wanted = v1.JoinMatchRequest(match_id=match_id, name=name, seat=seat, honorific=honorific)
        key = new_signing_key() if signing_key is None else key_bytes(signing_key, "signing_key")
        path = None if seat_file is None else Path(seat_file).resolve()
        state = take_seat(self._transport, wanted, key, token, path)
        return Player(self._transport, state, self._server_key, path)

    def add_bot(
        self, match_id: str, seat: v1.Seat, bot: v1.Bot = v1.BOT_HEURISTIC, *, token: str
    ) -> v1.View:
        """Gives a free seat to a bot. Needs the host's or the operator's token."""
        request = v1.AddBotRequest(match_id=match_id, bot=v1.BotSeat(seat=seat, bot=bot))
        retry = Retry(self._transport)
        try:
            return self._transport.call("AddBot", request, v1.AddBotResponse, token, retry).view
        except SeatTaken:
            # It may have been taken by an attempt whose reply was lost.
            if retry.failures:
                view = self.view(match_id, token=token)
                if (seat, bot or v1.BOT_HEURISTIC) in ((it.seat, it.bot) for it in view.players):
                    return view
            raise

    def abort(self, match_id: str, note: str = "", *, token: str) -> v1.View:
        """Ends a match unscored. The host may until the first deal, the operator at any time."""
        request = v1.AbortMatchRequest(match_id=match_id, note=note)
        retry = Retry(self._transport)
        try:
            reply = self._transport.call("AbortMatch", request, v1.AbortMatchResponse, token, retry)
            return reply.view
        except MatchOver:
            # It may have been ended by an attempt whose reply was lost.
            if retry.failures:
                view = self.view(match_id, token=token)
                if view.result.ending == v1.ENDING_ABORTED:
                    return view
            raise

    def remove_player(
        self, match_id: str, seat: v1.Seat, join_sequence: int, *, token: str
    ) -> v1.RemovePlayerResponse:
        """Frees a seat until the table is full. Needs the host's or the operator's token.

        `join_sequence` is from the view's `seats`, and says which player is meant.
        """
        request = v1.RemovePlayerRequest(match_id=match_id, seat=seat, join_sequence=join_sequence)
        return self._transport.call("RemovePlayer", request, v1.RemovePlayerResponse, token)

    def open_rematch(self, match_id: str, *, token: str) -> v1.OpenRematchResponse:
        """The one rematch of a match that is over. Needs a seat's or the operator's token."""
        request = v1.OpenRematchRequest(match_id=match_id)
        return self._transport.call("OpenRematch", request, v1.OpenRematchResponse, token)

    def delete(self, match_id: str, *, token: str) -> bytes:
        """Deletes a match that is over, with the operator's token. Returns its `.stub` file."""
        request = v1.DeleteMatchRequest(match_id=match_id)
        return self._transport.call("DeleteMatch", request, v1.DeleteMatchResponse, token).stub

    def results(
        self, cursor: str = "", *, stop_at_end: bool = False, token: str
    ) -> Generator[v1.WatchResultsResponse, None, None]:
        """Each match as it ends, and again if it is deleted. Needs the operator's token.

        It starts after `cursor`, or at the oldest, and waits for more unless `stop_at_end`. Keep a
        result's `cursor` once it is dealt with, and a restart misses nothing.
        """
        return results(self._transport, cursor, stop_at_end, token)

    def watch(self, match_id: str, *, token: str | None = None) -> Generator[Update, None, None]:
        """The match so far, then each change, to its end: resumed and checked like a player's."""
        follower = Follower(self._transport, Log(match_id, self._server_key), token, is_seat=False)
        delivered = 0
        with closing(follower.views()) as views:
            for view, receipt in views:
                yield follower.update(delivered, view, receipt)
                delivered = view.sequence

    def view(self, match_id: str, sequence: int = 0, *, token: str | None = None) -> v1.View:
        """The match after that event, or as it stands. This is the server's word, unchecked."""
        request = v1.GetViewRequest(match_id=match_id, sequence=sequence)
        return self._transport.call("GetView", request, v1.GetViewResponse, token).view

    def matches(
        self,
        status: v1.MatchStatus = v1.MATCH_STATUS_UNSPECIFIED,
        *,
        page_size: int = 0,
        token: str | None = None,
    ) -> Iterator[v1.MatchSummary]:
        """The listed matches (for the operator, all), the latest first, fetched page by page."""
        request = v1.ListMatchesRequest(status=status, page_size=page_size)
        while True:
            page = self._transport.call("ListMatches", request, v1.ListMatchesResponse, token)
            yield from page.matches
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def export(self, match_id: str, *, token: str | None = None) -> bytes:
        """The match so far as the content of a `.stich` file, for `stich-replay audit`."""
        request, retry = v1.ExportRecordRequest(match_id=match_id), Retry(self._transport)
        while True:
            stream = self._transport.stream(
                "ExportRecord", request, v1.ExportRecordResponse, token, _EXPORT_SECONDS
            )
            try:
                return b"".join(reply.chunk for reply in stream)
            except grpc.RpcError as error:
                retry.wait(error)

    def replay(self, source: str | bytes | os.PathLike[str], *, match_index: int = 0) -> Replay:
        """A match to audit or step through: its id, or a record or transcript as bytes or a `Path`.

        `match_index` picks one of a file's several matches, counted from 0.
        """
        if isinstance(source, str):
            return Replay(self._transport, v1.Source(match_id=source, match_index=match_index))
        file = source if isinstance(source, bytes) else Path(source).read_bytes()
        return Replay(self._transport, v1.Source(file=file, match_index=match_index))

    def server_info(self) -> v1.GetServerInfoResponse:
        """The server's version, public key and time."""
        request = v1.GetServerInfoRequest()
        return self._transport.call("GetServerInfo", request, v1.GetServerInfoResponse, None)
