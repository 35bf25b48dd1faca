from stich.v1 import cards_pb2 as _cards_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERDICT_UNSPECIFIED: _ClassVar[Verdict]
    VERDICT_VALID: _ClassVar[Verdict]
    VERDICT_INVALID: _ClassVar[Verdict]
    VERDICT_UNFINISHED: _ClassVar[Verdict]
    VERDICT_DELETED: _ClassVar[Verdict]
VERDICT_UNSPECIFIED: Verdict
VERDICT_VALID: Verdict
VERDICT_INVALID: Verdict
VERDICT_UNFINISHED: Verdict
VERDICT_DELETED: Verdict

class Finding(_message.Message):
    __slots__ = ("sequence", "line", "reason", "message")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    line: int
    reason: str
    message: str
    def __init__(self, sequence: _Optional[int] = ..., line: _Optional[int] = ..., reason: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class Note(_message.Message):
    __slots__ = ("sequence", "line", "kind", "message")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    line: int
    kind: str
    message: str
    def __init__(self, sequence: _Optional[int] = ..., line: _Optional[int] = ..., kind: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class FalsePass(_message.Message):
    __slots__ = ("sequence", "line", "seat", "fitted", "caught")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    FITTED_FIELD_NUMBER: _ClassVar[int]
    CAUGHT_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    line: int
    seat: _cards_pb2.Seat
    fitted: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Card]
    caught: bool
    def __init__(self, sequence: _Optional[int] = ..., line: _Optional[int] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., fitted: _Optional[_Iterable[_Union[_cards_pb2.Card, _Mapping]]] = ..., caught: bool = ...) -> None: ...

class AuditedSeat(_message.Message):
    __slots__ = ("seat", "name", "public_key", "cut", "signed", "unsigned", "by_bot", "by_clock")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    CUT_FIELD_NUMBER: _ClassVar[int]
    SIGNED_FIELD_NUMBER: _ClassVar[int]
    UNSIGNED_FIELD_NUMBER: _ClassVar[int]
    BY_BOT_FIELD_NUMBER: _ClassVar[int]
    BY_CLOCK_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    name: str
    public_key: bytes
    cut: bool
    signed: int
    unsigned: int
    by_bot: int
    by_clock: int
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., name: _Optional[str] = ..., public_key: _Optional[bytes] = ..., cut: bool = ..., signed: _Optional[int] = ..., unsigned: _Optional[int] = ..., by_bot: _Optional[int] = ..., by_clock: _Optional[int] = ...) -> None: ...
