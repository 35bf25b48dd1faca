"""The client's errors, for the native module to raise."""

from stich.errors import Refused

_KINDS = {kind.reason: kind for kind in Refused.__subclasses__()}


def refused(reason: str, message: str, field: str | None) -> Refused:
    error = _KINDS.get(reason, Refused)(message)
    error.reason, error.field = reason, field
    return error
