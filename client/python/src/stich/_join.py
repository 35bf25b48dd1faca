"""Taking a seat, or taking it again."""

from pathlib import Path

from stich import errors, v1
from stich._log import RULES_VERSION
from stich._seat_file import forget_seat, load_seat, save_seat
from stich._seat_state import SeatState, new_state
from stich._transport import Transport


def take_seat(
    transport: Transport,
    wanted: v1.JoinMatchRequest,
    signing_key: bytes,
    token: str | None,
    path: Path | None,
) -> SeatState:
    """Completes `wanted` with a cut and the key and sends it, unless the file has a seat."""
    kept = load_seat(path, wanted) if path else None
    state = kept or new_state(wanted, signing_key)
    if state.reply.seat_token:
        return state
    if path and not kept:
        save_seat(path, state)
    request = v1.JoinMatchRequest()
    request.CopyFrom(state.request)
    request.rules_version = RULES_VERSION
    try:
        reply = transport.call("JoinMatch", request, v1.JoinMatchResponse, token)
    except errors.Refused as refusal:
        if path and _took_no_seat(refusal, request, is_resumed=kept is not None):
            forget_seat(path, state)
        raise
    state.reply = v1.JoinMatchResponse(seat=reply.seat, seat_token=reply.seat_token)
    if path:
        save_seat(path, state)
    return state


def _took_no_seat(refusal: errors.Refused, request: v1.JoinMatchRequest, is_resumed: bool) -> bool:
    """An earlier run's request may have taken one, unless its retry could not get this refusal."""
    match refusal:
        case errors.SeatTaken() | errors.AlreadySeated():
            return True
        # An empty name is malformed only for want of the invitation.
        case errors.Malformed() if request.name:
            return True
        case errors.ShuttingDown() | errors.StoreUnavailable():
            return False
    return not is_resumed and refusal.retry_delay is None
