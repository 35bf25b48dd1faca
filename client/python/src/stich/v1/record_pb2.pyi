from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Receipt(_message.Message):
    __slots__ = ("match_id", "sequence", "hash", "signature")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    sequence: int
    hash: bytes
    signature: bytes
    def __init__(self, match_id: _Optional[str] = ..., sequence: _Optional[int] = ..., hash: _Optional[bytes] = ..., signature: _Optional[bytes] = ...) -> None: ...

class MatchRecord(_message.Message):
    __slots__ = ("format", "events", "receipt")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    format: str
    events: _containers.RepeatedScalarFieldContainer[bytes]
    receipt: Receipt
    def __init__(self, format: _Optional[str] = ..., events: _Optional[_Iterable[bytes]] = ..., receipt: _Optional[_Union[Receipt, _Mapping]] = ...) -> None: ...
