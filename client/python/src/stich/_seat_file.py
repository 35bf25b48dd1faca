"""The file that keeps a seat over a restart, or takes it to another device."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from stich import v1
from stich._seat_state import SeatState, decode, encode
from stich.errors import SeatFileError

_SIZE_LIMIT = 1 << 20


def load_seat(path: Path, wanted: v1.JoinMatchRequest) -> SeatState | None:
    """`None` where the file is missing or empty. Any but a seat in the wanted match is refused."""
    try:
        with path.open("rb") as file:
            content = file.read(_SIZE_LIMIT)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise SeatFileError(f"cannot read {path}: {error.strerror}") from error
    if not content:
        return None
    try:
        state = decode(content, wanted)
    except ValueError as problem:
        raise SeatFileError(f"{path} {problem}") from problem
    if (found := state.request.match_id) != wanted.match_id:
        raise SeatFileError(f"{path} holds a seat in match {found!r}, not {wanted.match_id!r}")
    return state


def save_seat(path: Path, state: SeatState) -> None:
    """Replaces the file in one step, so that a crash leaves the old or the new."""
    try:
        # Made with mode 0600.
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                file.write(encode(state))
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
        if os.name == "posix":
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        raise SeatFileError(f"cannot write {path}: {error.strerror}") from error


def forget_seat(path: Path, state: SeatState) -> None:
    """Makes way for another join, unless that has come already."""
    kept = None
    with suppress(SeatFileError):
        kept = load_seat(path, state.request)
    if kept and kept.entropy == state.entropy:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise SeatFileError(f"cannot remove {path}: {error.strerror}") from error
