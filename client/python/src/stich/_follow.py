"""Watch as one unbroken, checked stream."""

import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

import grpc

from stich import v1
from stich._log import RULES_VERSION, Log, decode
from stich._require import require
from stich._transport import Retry, Transport
from stich.errors import Contradiction, MatchNotFound, SequenceAhead, TokenInvalid

# A stream is opened anew this often, so that one which has stalled in a proxy is not waited on.
_STREAM_SECONDS = 60.0


@dataclass(frozen=True)
class Update:
    """What has happened since the update before, all of it but the words checked."""

    events: Sequence[v1.MatchEvent]
    #: The match after the last of them.
    view: v1.View
    #: The server's signature on all events so far.
    receipt: v1.Receipt
    #: The events in the server's words, where the client has a `language`.
    sentences: Sequence[v1.Sentence] = ()


class Follower:
    """Feeds a log. Several streams may do so at once, each from its own position."""

    def __init__(self, transport: Transport, log: Log, token: str | None, is_seat: bool) -> None:
        self._transport = transport
        self._token, self._is_seat = token, is_seat
        self._lock = threading.RLock()
        self._contradiction: Contradiction | None = None
        #: By event. Any of the streams may be the one that brings them.
        self._sentences: dict[int, list[v1.Sentence]] = {}
        self.log = log

    @contextmanager
    def checking(
        self, receipt: v1.Receipt | None = None, offered: Sequence[bytes] = ()
    ) -> Iterator[Log]:
        """Guards the log. A contradiction gets its evidence here, and ends all further use."""
        with self._lock:
            if self._contradiction:
                raise self._contradiction
            try:
                yield self.log
            except Contradiction as found:
                receipts = self.log.receipts
                if receipt is not None and receipt.sequence and receipt not in receipts:
                    receipts.append(receipt)
                found.receipts, found.offered = tuple(receipts), tuple(offered)
                found.events = tuple(self.log.encoded)
                self._contradiction = found
                raise

    def update(self, after: int, view: v1.View, receipt: v1.Receipt) -> Update:
        events = [decode(it) for it in self.log.encoded[after : view.sequence]]
        sentences = [it for event in events for it in self._sentences.get(event.sequence, ())]
        return Update(events, view, receipt, sentences)

    def views(self) -> Generator[tuple[v1.View, v1.Receipt], None, None]:
        """The view as it is now, then each later one, up to the match's end."""
        retry, shown = Retry(self._transport), 0
        while True:
            was_answered = False
            try:
                for view, receipt in self._one_stream(retry):
                    was_answered = True
                    if view.sequence > shown:
                        shown = view.sequence
                        yield view, receipt
                    if view.status == v1.MATCH_STATUS_OVER:
                        return
                failure = None
            except grpc.RpcError as error:
                if was_answered and error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
                    continue
                failure = error
            with self.noticing_loss():
                retry.wait(failure)

    @contextmanager
    def noticing_loss(self) -> Iterator[None]:
        """A server that has signed for events cannot disown them, or the join in them."""
        try:
            yield
        except (MatchNotFound, SequenceAhead, TokenInvalid) as refusal:
            # A seat's token lasts as long as its join does. The operator's can be revoked.
            if isinstance(refusal, TokenInvalid) and not self._is_seat:
                raise
            with self.checking() as log:
                problem = f"it gave a receipt for event {log.promised}, and now says: {refusal}"
                require(not log.promised, problem)
            raise

    def _one_stream(self, retry: Retry) -> Generator[tuple[v1.View, v1.Receipt], None, None]:
        with self.checking() as log:
            position, promised = len(log), log.promised
        request = v1.WatchRequest(
            match_id=log.match_id, after=position, include_encoded=True, rules_version=RULES_VERSION
        )
        stream = self._transport.stream(
            "Watch", request, v1.WatchResponse, self._token, _STREAM_SECONDS
        )
        with closing(stream):
            for reply in stream:
                # The decoded `events` are not what was hashed, so they are not looked at.
                with self.checking(reply.receipt, reply.encoded_events):
                    for sentence in (it for it in reply.sentences if it.sequence > len(log)):
                        self._sentences.setdefault(sentence.sequence, []).append(sentence)
                    for encoded in reply.encoded_events:
                        position += 1
                        log.add(position, encoded)
                    if reply.HasField("view"):
                        self._check_head(reply, position, promised)
                retry.reset()
                if reply.HasField("view"):
                    yield reply.view, reply.receipt

    def _check_head(self, reply: v1.WatchResponse, position: int, promised: int) -> None:
        """`promised` is as of the stream's start: a later receipt may overtake this message."""
        log, view = self.log, reply.view
        if log.result is not None and position == len(log):
            promised = log.promised
        require(
            position >= promised,
            f"it gave a receipt for event {promised}, but its history now ends at {position}",
        )
        require(reply.receipt.sequence == position, f"event {position} came without its receipt")
        log.add_receipt(reply.receipt)
        require(
            (view.match_id, view.sequence, view.hash)
            == (log.match_id, position, reply.receipt.hash),
            f"the view is not that of event {position}",
        )
        is_head = position == len(log)
        result = log.result if is_head else None
        require(
            (view.status == v1.MATCH_STATUS_OVER) == (result is not None)
            and (view.result if view.HasField("result") else None) == result,
            "the view and the events differ on the match's end",
        )
        if is_head:
            log.check_view(view)
