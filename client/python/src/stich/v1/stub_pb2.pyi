from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stich.v1 import event_pb2 as _event_pb2
from stich.v1 import match_pb2 as _match_pb2
from stich.v1 import record_pb2 as _record_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class MatchStub(_message.Message):
    __slots__ = ("format", "receipt", "server_key", "ending", "abort_cause", "round", "free_seat", "create_time", "end_time", "signature")
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    SERVER_KEY_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    ABORT_CAUSE_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    FREE_SEAT_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    format: str
    receipt: _record_pb2.Receipt
    server_key: bytes
    ending: _match_pb2.Ending
    abort_cause: _event_pb2.MatchAborted.Cause
    round: int
    free_seat: bool
    create_time: _timestamp_pb2.Timestamp
    end_time: _timestamp_pb2.Timestamp
    signature: bytes
    def __init__(self, format: _Optional[str] = ..., receipt: _Optional[_Union[_record_pb2.Receipt, _Mapping]] = ..., server_key: _Optional[bytes] = ..., ending: _Optional[_Union[_match_pb2.Ending, str]] = ..., abort_cause: _Optional[_Union[_event_pb2.MatchAborted.Cause, str]] = ..., round: _Optional[int] = ..., free_seat: bool = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., end_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., signature: _Optional[bytes] = ...) -> None: ...
