from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from typing import ClassVar as _ClassVar

DESCRIPTOR: _descriptor.FileDescriptor

class Reason(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REASON_UNSPECIFIED: _ClassVar[Reason]
    REASON_MALFORMED: _ClassVar[Reason]
    REASON_TOKEN_MISSING: _ClassVar[Reason]
    REASON_TOKEN_INVALID: _ClassVar[Reason]
    REASON_SIGNATURE_INVALID: _ClassVar[Reason]
    REASON_NOT_ALLOWED: _ClassVar[Reason]
    REASON_MATCH_NOT_FOUND: _ClassVar[Reason]
    REASON_MATCH_DELETED: _ClassVar[Reason]
    REASON_REQUEST_ID_REUSED: _ClassVar[Reason]
    REASON_STALE: _ClassVar[Reason]
    REASON_SEQUENCE_AHEAD: _ClassVar[Reason]
    REASON_SEAT_TAKEN: _ClassVar[Reason]
    REASON_MATCH_NOT_STARTED: _ClassVar[Reason]
    REASON_MATCH_NOT_OVER: _ClassVar[Reason]
    REASON_MATCH_OVER: _ClassVar[Reason]
    REASON_ACTION_NOT_AVAILABLE: _ClassVar[Reason]
    REASON_NOT_YOUR_TURN: _ClassVar[Reason]
    REASON_CARD_NOT_HELD: _ClassVar[Reason]
    REASON_MUST_FOLLOW_SUIT: _ClassVar[Reason]
    REASON_CARD_DOES_NOT_FIT: _ClassVar[Reason]
    REASON_CARD_DOES_NOT_BEAT: _ClassVar[Reason]
    REASON_MUST_PLAY: _ClassVar[Reason]
    REASON_ALREADY_SEATED: _ClassVar[Reason]
    REASON_CUT_DOES_NOT_FIT: _ClassVar[Reason]
    REASON_VERSION_UNKNOWN: _ClassVar[Reason]
    REASON_LIMIT_REACHED: _ClassVar[Reason]
    REASON_SHUTTING_DOWN: _ClassVar[Reason]
    REASON_STORE_UNAVAILABLE: _ClassVar[Reason]
    REASON_LOG_DAMAGED: _ClassVar[Reason]
    REASON_NOT_SUPPORTED: _ClassVar[Reason]
REASON_UNSPECIFIED: Reason
REASON_MALFORMED: Reason
REASON_TOKEN_MISSING: Reason
REASON_TOKEN_INVALID: Reason
REASON_SIGNATURE_INVALID: Reason
REASON_NOT_ALLOWED: Reason
REASON_MATCH_NOT_FOUND: Reason
REASON_MATCH_DELETED: Reason
REASON_REQUEST_ID_REUSED: Reason
REASON_STALE: Reason
REASON_SEQUENCE_AHEAD: Reason
REASON_SEAT_TAKEN: Reason
REASON_MATCH_NOT_STARTED: Reason
REASON_MATCH_NOT_OVER: Reason
REASON_MATCH_OVER: Reason
REASON_ACTION_NOT_AVAILABLE: Reason
REASON_NOT_YOUR_TURN: Reason
REASON_CARD_NOT_HELD: Reason
REASON_MUST_FOLLOW_SUIT: Reason
REASON_CARD_DOES_NOT_FIT: Reason
REASON_CARD_DOES_NOT_BEAT: Reason
REASON_MUST_PLAY: Reason
REASON_ALREADY_SEATED: Reason
REASON_CUT_DOES_NOT_FIT: Reason
REASON_VERSION_UNKNOWN: Reason
REASON_LIMIT_REACHED: Reason
REASON_SHUTTING_DOWN: Reason
REASON_STORE_UNAVAILABLE: Reason
REASON_LOG_DAMAGED: Reason
REASON_NOT_SUPPORTED: Reason
