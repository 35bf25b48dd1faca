"""ReplayService: the audit and the steps of one match."""

from collections.abc import Iterable, Iterator, Mapping

from google.protobuf.message import Message

from stich import v1
from stich._crypto import key_bytes
from stich._text import parse_action
from stich._transport import Reply, Transport

# The most that a server gives. A file is sent again for each page.
_PAGE_SIZE = 500


class Replay:
    """A match from `Client.replay`. The server does the work, and its answers are not checked."""

    def __init__(self, transport: Transport, source: v1.Source) -> None:
        """Internal: use `Client.replay`."""
        self._transport, self._source = transport, source

    def audit(
        self,
        *,
        receipts: Iterable[v1.Receipt] = (),
        trusted_keys: Iterable[bytes | str] = (),
        players: Mapping[str, bytes | str] | Iterable[tuple[str, bytes | str]] = (),
    ) -> v1.AuditMatchResponse:
        """The verdict. Each receipt must fit the match, and one of any keys must have signed it.

        `players` are names with public keys: a seat under such a name must have signed with one.
        """
        known = [
            v1.KnownPlayer(name=name, public_key=key_bytes(key, f"the key of {name!r}"))
            for name, key in (players.items() if isinstance(players, Mapping) else players)
        ]
        keys = [key_bytes(it, "each of trusted_keys") for it in trusted_keys]
        request = v1.AuditMatchRequest(
            source=self._source, receipts=receipts, trusted_keys=keys, players=known
        )
        return self._call("AuditMatch", request, v1.AuditMatchResponse)

    def steps(self, *, viewer: v1.Seat = v1.SEAT_UNSPECIFIED) -> Iterator[v1.Step]:
        """The steps as `viewer` saw them, or with every hand that is known, page by page."""
        request = v1.ListStepsRequest(source=self._source, viewer=viewer, page_size=_PAGE_SIZE)
        while True:
            page = self._call("ListSteps", request, v1.ListStepsResponse)
            yield from page.steps
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def explain(
        self,
        sequence: int,
        *,
        viewer: v1.Seat = v1.SEAT_UNSPECIFIED,
        action: v1.SeatAction | str | None = None,
        seat: v1.Seat = v1.SEAT_UNSPECIFIED,
    ) -> v1.ExplainStepResponse:
        """What happened in a step, and whether `action` would have been legal for `seat` there."""
        tried = parse_action(action) if isinstance(action, str) else action
        request = v1.ExplainStepRequest(
            source=self._source, sequence=sequence, viewer=viewer, action=tried, seat=seat
        )
        return self._call("ExplainStep", request, v1.ExplainStepResponse)

    def review(
        self, *, seat: v1.Seat = v1.SEAT_UNSPECIFIED, round: int = 0
    ) -> v1.ReviewMovesResponse:
        """What each decision cost, of one seat or round or of all. The reply holds every page."""
        request = v1.ReviewMovesRequest(source=self._source, seat=seat, round=round)
        decisions: list[v1.Decision] = []
        while True:
            page = self._call("ReviewMoves", request, v1.ReviewMovesResponse)
            decisions += page.decisions
            if not page.next_page_token:
                return v1.ReviewMovesResponse(decisions=decisions, unit=page.unit)
            request.page_token = page.next_page_token

    def suggest(self, sequence: int = 0) -> v1.SuggestMoveResponse:
        """The legal moves of the seat on turn after that step, or after the last, best first."""
        request = v1.SuggestMoveRequest(source=self._source, sequence=sequence)
        return self._call("SuggestMove", request, v1.SuggestMoveResponse)

    def _call(self, method: str, request: Message, reply: type[Reply]) -> Reply:
        return self._transport.call_replay(method, request, reply)
