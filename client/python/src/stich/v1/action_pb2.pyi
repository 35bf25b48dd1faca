from stich.v1 import cards_pb2 as _cards_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SeatAction(_message.Message):
    __slots__ = ("play_card", "pass_turn", "take_trick", "challenge", "request_end", "cut", "leave", "call_clock", "come_back")
    PLAY_CARD_FIELD_NUMBER: _ClassVar[int]
    PASS_TURN_FIELD_NUMBER: _ClassVar[int]
    TAKE_TRICK_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_END_FIELD_NUMBER: _ClassVar[int]
    CUT_FIELD_NUMBER: _ClassVar[int]
    LEAVE_FIELD_NUMBER: _ClassVar[int]
    CALL_CLOCK_FIELD_NUMBER: _ClassVar[int]
    COME_BACK_FIELD_NUMBER: _ClassVar[int]
    play_card: _cards_pb2.Card
    pass_turn: PassTurn
    take_trick: TakeTrick
    challenge: Challenge
    request_end: RequestEnd
    cut: Cut
    leave: Leave
    call_clock: CallClock
    come_back: ComeBack
    def __init__(self, play_card: _Optional[_Union[_cards_pb2.Card, _Mapping]] = ..., pass_turn: _Optional[_Union[PassTurn, _Mapping]] = ..., take_trick: _Optional[_Union[TakeTrick, _Mapping]] = ..., challenge: _Optional[_Union[Challenge, _Mapping]] = ..., request_end: _Optional[_Union[RequestEnd, _Mapping]] = ..., cut: _Optional[_Union[Cut, _Mapping]] = ..., leave: _Optional[_Union[Leave, _Mapping]] = ..., call_clock: _Optional[_Union[CallClock, _Mapping]] = ..., come_back: _Optional[_Union[ComeBack, _Mapping]] = ...) -> None: ...

class PassTurn(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class TakeTrick(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Challenge(_message.Message):
    __slots__ = ("seat",)
    SEAT_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ...) -> None: ...

class RequestEnd(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Cut(_message.Message):
    __slots__ = ("entropy",)
    ENTROPY_FIELD_NUMBER: _ClassVar[int]
    entropy: bytes
    def __init__(self, entropy: _Optional[bytes] = ...) -> None: ...

class Leave(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CallClock(_message.Message):
    __slots__ = ("seat",)
    SEAT_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ...) -> None: ...

class ComeBack(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
