"""WatchResults, across any number of connections."""

from collections.abc import Generator
from contextlib import closing

import grpc

from stich import v1
from stich._transport import Retry, Transport

# A stream is opened anew this often, so that one which has stalled in a proxy is not waited on.
_STREAM_SECONDS = 60.0


def results(
    transport: Transport, cursor: str, stop_at_end: bool, token: str
) -> Generator[v1.WatchResultsResponse, None, None]:
    """Hours may pass without a result, and the stream has no sign of life.

    So each wait follows a call that catches up and ends, which shows that the server is there.
    """
    retry, is_waiting = Retry(transport), False
    while True:
        request = v1.WatchResultsRequest(cursor=cursor, stop_at_end=not is_waiting)
        stream = transport.stream(
            "WatchResults", request, v1.WatchResultsResponse, token, _STREAM_SECONDS
        )
        try:
            with closing(stream):
                for result in stream:
                    cursor = result.cursor
                    retry.reset()
                    yield result
        except grpc.RpcError as error:
            has_answered = is_waiting or cursor != request.cursor
            if not (has_answered and error.code() == grpc.StatusCode.DEADLINE_EXCEEDED):
                retry.wait(error)
            is_waiting = False
            continue
        if stop_at_end:
            return
        if is_waiting:
            retry.wait(None)
        else:
            retry.reset()
        is_waiting = not is_waiting
