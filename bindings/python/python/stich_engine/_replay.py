"""`stich.Replay`, answered in this process."""

from typing import TypeVar

from google.protobuf.message import Message

import stich
from stich import v1
from stich_engine._native import File
from stich_engine._source import Source, read

Reply = TypeVar("Reply", bound=Message)


class Replay(stich.Replay):
    """The audit, steps, explanations and review of a record or a transcript.

    The methods, messages and errors are those of `Client.replay`, and the code is the server's.

    Args:
        source: A path, a file's bytes, or a transcript's text.
        match_index: Picks one of a file's several matches, counted from 0.
        language: `"en"` or `"de"`, for sentences in it and a `guide` in each view.
    """

    def __init__(
        self, source: Source, *, match_index: int = 0, language: str | None = None
    ) -> None:
        self._file = File(read(source), match_index, language)
        self._source = v1.Source()

    def _call(self, method: str, request: Message, reply: type[Reply]) -> Reply:
        return reply.FromString(self._file.call(method, request.SerializeToString()))
