"""The channel, and calls that are sent again until they are answered."""

import logging
import random
import re
import threading
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

import grpc
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError, Message
from google.rpc import error_details_pb2, status_pb2

from stich import errors
from stich._text import printable

Reply = TypeVar("Reply", bound=Message)

_LOG = logging.getLogger("stich")
_SERVICE = "/stich.v1.MatchService/"
_REPLAY_SERVICE = "/stich.v1.ReplayService/"
_HEALTH = "/grpc.health.v1.Health/Check"
_CALL_SECONDS = 15.0
# Replays wait for their turn, and a review then thinks for seconds.
_REPLAY_SECONDS = 120.0
_REFUSALS = {kind.reason: kind for kind in errors.Refused.__subclasses__()}
_OPTIONS = [
    # grpcio would wait up to two minutes between attempts to connect.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 2_000),
    # Pings find a connection that has died without a word, well within a usual turn.
    ("grpc.keepalive_time_ms", 4_000),
    ("grpc.keepalive_timeout_ms", 8_000),
    ("grpc.http2.ping_timeout_ms", 8_000),
    ("grpc.http2.max_pings_without_data", 0),
    # An audit has a note for each of the clock's moves, which may be past grpcio's 4 MiB.
    ("grpc.max_receive_message_length", 32 << 20),
]


class Transport:
    def __init__(
        self, url: str, root_certificates: bytes | None, patience: float, language: str | None
    ) -> None:
        self._language = _header("stich-language", "", language, "a language")
        self.url = url
        self.patience = patience
        self._closed = threading.Event()
        self._channel = _open(url, root_certificates)

    def close(self) -> None:
        self._closed.set()
        self._channel.close()

    def call(
        self,
        method: str,
        request: Message,
        reply: type[Reply],
        token: str | None,
        retry: "Retry | None" = None,
    ) -> Reply:
        """Sends the same request until there is a reply or a final refusal."""
        retry = retry or Retry(self)
        return self._unary(_SERVICE + method, request, reply, token, _CALL_SECONDS, retry)

    def call_replay(self, method: str, request: Message, reply: type[Reply]) -> Reply:
        path = _REPLAY_SERVICE + method
        return self._unary(path, request, reply, None, _REPLAY_SECONDS, Retry(self))

    def _unary(
        self,
        path: str,
        request: Message,
        reply: type[Reply],
        token: str | None,
        seconds: float,
        retry: "Retry",
    ) -> Reply:
        while True:
            try:
                with self._while_open():
                    stub = self._channel.unary_unary(path, _encode, reply.FromString)
                    return stub(request, timeout=seconds, metadata=self._metadata(request, token))
            except grpc.RpcError as error:
                retry.wait(error)

    def stream(
        self, method: str, request: Message, reply: type[Reply], token: str | None, seconds: float
    ) -> Generator[Reply, None, None]:
        """One attempt, which is cancelled when the generator is closed."""
        with self._while_open():
            stub = self._channel.unary_stream(_SERVICE + method, _encode, reply.FromString)
            call = stub(request, timeout=seconds, metadata=self._metadata(request, token))
            try:
                yield from call
            finally:
                call.cancel()

    def pause(self, seconds: float, *, reconnect: bool) -> None:
        """Returns early where the client is closed."""
        end = time.monotonic() + seconds
        if reconnect:
            # grpcio drives a new connection only while a call waits for it. Left alone, it takes
            # 15 seconds to notice a server that is back. Any answer to this call will do.
            with suppress(grpc.RpcError), self._while_open():
                check = self._channel.unary_unary(_HEALTH, _encode, bytes)
                check(Empty(), timeout=seconds, wait_for_ready=True)
        self._closed.wait(max(0.0, end - time.monotonic()))

    def _metadata(self, request: Message, token: str | None) -> tuple[tuple[str, str], ...]:
        # With this, a proxy can send all calls of a match to one server.
        match_id = getattr(getattr(request, "source", request), "match_id", "")
        route = (("stich-match", match_id),) if re.fullmatch("[!-~]{1,64}", match_id) else ()
        return _header("authorization", "Bearer ", token, "a token") + self._language + route

    @contextmanager
    def _while_open(self) -> Iterator[None]:
        """Gives one name to the several ways in which grpcio reports a closed channel."""
        try:
            yield
        except (ValueError, grpc.RpcError):
            if self._closed.is_set():
                raise errors.StichError("the client has been closed") from None
            raise


class Retry:
    """The pauses of one outage: doubling, jittered, and ended by the client's patience."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._give_up_at = 0.0
        self.failures = 0

    def reset(self) -> None:
        self.failures = 0

    def wait(self, cause: grpc.RpcError | None) -> None:
        """Returns when it is time to try again, or raises. `None` is a stream that ended early."""
        transport = self._transport
        error = _translate(cause, transport.url)
        _LOG.debug("%s", error)
        if not self.failures:
            self._give_up_at = time.monotonic() + transport.patience
        pause = min(0.05 * 2 ** min(self.failures, 6), 2.0) * random.uniform(0.5, 1.0)
        if isinstance(error, errors.LimitReached) and error.retry_delay is not None:
            pause = max(pause, error.retry_delay)
        elif not isinstance(
            error, errors.Unreachable | errors.ShuttingDown | errors.StoreUnavailable
        ):
            raise error from None
        if time.monotonic() + pause > self._give_up_at:
            raise error from None
        self.failures += 1
        # One failure is routine; a second is worth telling whoever waits.
        if self.failures == 2:
            _LOG.warning("%s; trying again for up to %g s", error, transport.patience)
        transport.pause(pause, reconnect=isinstance(error, errors.Unreachable))


def _open(url: str, root_certificates: bytes | None) -> grpc.Channel:
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError as error:
        raise ValueError(f"{url!r} is not a server's address: {error}") from None
    has_more = parts.path.strip("/") or parts.query or parts.username
    if parts.scheme not in ("http", "https") or not parts.hostname or has_more:
        raise ValueError(f"{url!r} is not a server's address, such as http://127.0.0.1:50051")
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    target = f"dns:///{host}:{port}"
    if parts.scheme == "https":
        credentials = grpc.ssl_channel_credentials(root_certificates)
        return grpc.secure_channel(target, credentials, _OPTIONS)
    if root_certificates is not None:
        raise ValueError(f"root_certificates are given, but {url!r} is not https")
    return grpc.insecure_channel(target, _OPTIONS)


def _encode(request: Message) -> bytes:
    return request.SerializeToString()


def _header(name: str, prefix: str, value: str | None, what: str) -> tuple[tuple[str, str], ...]:
    if value is None:
        return ()
    # What is read from a file or a command ends in a newline.
    value = value.strip()
    if not (value.isascii() and value.isprintable()):
        raise ValueError(f"{what} is printable ASCII")
    return ((name, prefix + value),)


def _translate(cause: grpc.RpcError | None, url: str) -> errors.StichError:
    if cause is None:
        return errors.Unreachable(f"{url} ended the stream early")
    message = printable(cause.details() or cause.code().name)
    trailers = dict(cast("Iterable[tuple[str, Any]]", cause.trailing_metadata() or ()))
    info, bad_request, retry, words = _details(trailers.get("grpc-status-details-bin"))
    reason = trailers.get("stich-reason") or (info.reason if info.domain == "stich.v1" else "")
    if not reason:
        return errors.Unreachable(f"no answer from {url}: {message}")
    refusal = _REFUSALS.get(reason, errors.Refused)(message)
    refusal.reason = printable(reason)
    refusal.field = next((it.field for it in bad_request.field_violations), None)
    refusal.localized_message = printable(words.message) or None
    if retry.HasField("retry_delay"):
        refusal.retry_delay = retry.retry_delay.ToNanoseconds() / 1e9
    return refusal


def _details(
    status: bytes | None,
) -> tuple[
    error_details_pb2.ErrorInfo,
    error_details_pb2.BadRequest,
    error_details_pb2.RetryInfo,
    error_details_pb2.LocalizedMessage,
]:
    """Each is empty where the status lacks it."""
    wanted = (
        error_details_pb2.ErrorInfo(),
        error_details_pb2.BadRequest(),
        error_details_pb2.RetryInfo(),
        error_details_pb2.LocalizedMessage(),
    )
    try:
        for detail in status_pb2.Status.FromString(status or b"").details:
            for message in wanted:
                detail.Unpack(message)
    except DecodeError:
        _LOG.debug("an error's details are unreadable")
    return wanted
