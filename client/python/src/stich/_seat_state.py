"""All that a player needs to take its seat again, and its JSON form, which all clients share."""

import json
import secrets
import uuid
from dataclasses import dataclass, field
from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message

from stich import v1
from stich._crypto import cut_hash, public_key_of

_FORMAT = "stich-client seat"
#: This package's own, which is still read.
_OLDER_FORMAT = "stich.v1 python seat"
_VERSION = 1

Parsed = TypeVar("Parsed", bound=Message)


@dataclass(repr=False)
class SeatState:
    """It has no `repr`, which would put its secrets into logs."""

    #: Sent again, unchanged, until it is answered.
    request: v1.JoinMatchRequest
    entropy: bytes
    signing_key: bytes
    #: Without its view. The token is empty until the request is answered.
    reply: v1.JoinMatchResponse = field(default_factory=v1.JoinMatchResponse)
    server_key: bytes = b""
    #: As `Log.receipts`.
    receipts: list[v1.Receipt] = field(default_factory=list)


def new_state(wanted: v1.JoinMatchRequest, signing_key: bytes) -> SeatState:
    return _state(wanted, str(uuid.uuid4()), secrets.token_bytes(32), signing_key)


def encode(state: SeatState) -> str:
    receipts = [json_format.MessageToDict(it) for it in state.receipts]
    fields = {
        "format": _FORMAT,
        "version": _VERSION,
        "request": json_format.MessageToDict(state.request),
        "entropy": state.entropy.hex(),
        "signing_key": state.signing_key.hex(),
        "reply": json_format.MessageToDict(state.reply),
        "receipt": receipts[0] if receipts else {},
        "receipts": receipts,
    }
    if state.server_key:
        fields["server_key"] = state.server_key.hex()
    return json.dumps(fields, indent=2) + "\n"


def decode(content: bytes, wanted: v1.JoinMatchRequest) -> SeatState:
    """A `ValueError` says what the file is instead."""
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") not in (_FORMAT, _OLDER_FORMAT):
        raise ValueError("is not a seat file")
    if (version := fields.get("version")) != _VERSION:
        raise ValueError(f"has version {version!r}; this package reads {_VERSION}")
    if "secretKey" in fields:
        raise ValueError("is in the TypeScript client's older form: open it with that client first")
    try:
        state = _shared(fields) if fields["format"] == _FORMAT else _older(fields, wanted)
        state.server_key = _hex(fields, "server_key") if fields.get("server_key") else b""
        for it in (fields.get("receipt", {}), *fields.get("receipts", ())):
            if (receipt := _message(it, v1.Receipt())).sequence and receipt not in state.receipts:
                state.receipts.append(receipt)
    except KeyError as error:
        raise ValueError(f"is damaged: it lacks {error}") from error
    except (TypeError, ValueError, json_format.ParseError) as error:
        raise ValueError(f"is damaged: {error}") from error
    return state


def _shared(fields: dict[str, Any]) -> SeatState:
    request = _message(fields["request"], v1.JoinMatchRequest())
    state = _state(
        request, request.request_id, _hex(fields, "entropy"), _hex(fields, "signing_key")
    )
    if state.request != request:
        raise ValueError("its secrets do not fit its request")
    state.reply = _message(fields["reply"], v1.JoinMatchResponse())
    return state


def _older(fields: dict[str, Any], wanted: v1.JoinMatchRequest) -> SeatState:
    """That form names its player only once the join is answered."""
    player = _message(fields["player"], v1.Player())
    who = player if fields["token"] else wanted
    request = v1.JoinMatchRequest(
        match_id=fields["match_id"], name=who.name, seat=who.seat, honorific=who.honorific
    )
    entropy, key = _hex(fields, "entropy"), _hex(fields, "private_key")
    state = _state(request, fields["request_id"], entropy, key)
    state.reply = v1.JoinMatchResponse(seat=player.seat, seat_token=fields["token"])
    return state


def _state(wanted: v1.JoinMatchRequest, request_id: str, entropy: bytes, key: bytes) -> SeatState:
    request = v1.JoinMatchRequest()
    request.CopyFrom(wanted)
    request.request_id = request_id
    request.cut_hash, request.public_key = cut_hash(entropy), public_key_of(key)
    return SeatState(request, entropy, key)


def _message(value: object, into: Parsed) -> Parsed:
    if not isinstance(value, dict):
        raise TypeError(f"its {into.DESCRIPTOR.name} is no object")
    return json_format.ParseDict(value, into)


def _hex(fields: dict[str, Any], name: str) -> bytes:
    if len(value := bytes.fromhex(fields[name])) != 32:
        raise ValueError(f"its {name} has the wrong type or length")
    return value
