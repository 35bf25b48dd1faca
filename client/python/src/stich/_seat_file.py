"""All that a player needs to take its seat again, and the file that keeps it."""

import json
import os
import secrets
import tempfile
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from google.protobuf import json_format

from stich import v1
from stich.errors import SeatFileError

_FORMAT = "stich.v1 python seat"
_VERSION = 1
_SIZE_LIMIT = 1 << 20


@dataclass(repr=False)
class SeatState:
    """It has no `repr`, which would put its secrets into logs."""

    match_id: str
    request_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    entropy: bytes = field(default_factory=lambda: secrets.token_bytes(32))
    private_key: bytes = field(default_factory=lambda: secrets.token_bytes(32))
    # The rest is known once the server has answered the join.
    token: str = ""
    player: v1.Player = field(default_factory=v1.Player)
    server_key: bytes = b""
    receipts: list[v1.Receipt] = field(default_factory=list)


def open_seat(path: Path | None, match_id: str) -> SeatState:
    """The state in the file, or else a fresh one, which is on disk when this returns."""
    if path is None:
        return SeatState(match_id)
    try:
        with path.open("rb") as file:
            state = _decode(path, file.read(_SIZE_LIMIT))
    except FileNotFoundError:
        state = SeatState(match_id)
        save_seat(path, state)
    except OSError as error:
        raise SeatFileError(f"cannot read {path}: {error.strerror}") from error
    if state.match_id != match_id:
        raise SeatFileError(f"{path} holds a seat in match {state.match_id!r}, not {match_id!r}")
    return state


def save_seat(path: Path, state: SeatState) -> None:
    """Replaces the file in one step, so that a crash leaves the old or the new."""
    try:
        # Made with mode 0600.
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                file.write(_encode(state))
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


def _encode(state: SeatState) -> str:
    fields = {
        "format": _FORMAT,
        "version": _VERSION,
        "match_id": state.match_id,
        "request_id": state.request_id,
        "entropy": state.entropy.hex(),
        "private_key": state.private_key.hex(),
        "token": state.token,
        "player": json_format.MessageToDict(state.player),
        "server_key": state.server_key.hex(),
        "receipts": [json_format.MessageToDict(it) for it in state.receipts],
    }
    return json.dumps(fields, indent=2) + "\n"


def _decode(path: Path, content: bytes) -> SeatState:
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
        raise SeatFileError(f"{path} is not a seat file of this package")
    if (version := fields.get("version")) != _VERSION:
        raise SeatFileError(f"{path} has version {version!r}; this package reads {_VERSION}")
    try:
        state = SeatState(
            match_id=fields["match_id"],
            request_id=fields["request_id"],
            entropy=bytes.fromhex(fields["entropy"]),
            private_key=bytes.fromhex(fields["private_key"]),
            token=fields["token"],
            player=json_format.ParseDict(fields["player"], v1.Player()),
            server_key=bytes.fromhex(fields["server_key"]),
            receipts=[json_format.ParseDict(it, v1.Receipt()) for it in fields["receipts"]],
        )
    except KeyError as error:
        raise SeatFileError(f"{path} is damaged: it lacks {error}") from error
    except (TypeError, ValueError, json_format.ParseError) as error:
        raise SeatFileError(f"{path} is damaged: {error}") from error
    texts = (state.match_id, state.request_id, state.token)
    if {len(state.entropy), len(state.private_key)} != {32} or {*map(type, texts)} != {str}:
        raise SeatFileError(f"{path} is damaged: a value has the wrong type or length")
    return state
