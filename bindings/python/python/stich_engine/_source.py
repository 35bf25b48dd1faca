"""Where a record or a transcript comes from."""

import os
from pathlib import Path

from stich_engine._native import FILE_LIMIT

Source = bytes | str | os.PathLike[str]


def read(source: Source) -> bytes:
    """A `str` with a line break is a transcript, and any other a path."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str) and "\n" in source:
        return source.encode()
    if not isinstance(source, str | os.PathLike):
        kind = type(source).__name__
        raise TypeError(f"a source is a path, a file's bytes or a transcript's text, not {kind}")
    with Path(source).open("rb") as file:
        # One byte more is enough to have it refused.
        return file.read(FILE_LIMIT + 1)
