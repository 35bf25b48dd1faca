from stich.v1 import cards_pb2 as _cards_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class BauernheinrichRules(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class BauernheinrichTable(_message.Message):
    __slots__ = ("trumps", "trick", "cards_per_trick", "out")
    TRUMPS_FIELD_NUMBER: _ClassVar[int]
    TRICK_FIELD_NUMBER: _ClassVar[int]
    CARDS_PER_TRICK_FIELD_NUMBER: _ClassVar[int]
    OUT_FIELD_NUMBER: _ClassVar[int]
    trumps: _containers.RepeatedCompositeFieldContainer[Trump]
    trick: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Play]
    cards_per_trick: int
    out: _containers.RepeatedScalarFieldContainer[_cards_pb2.Seat]
    def __init__(self, trumps: _Optional[_Iterable[_Union[Trump, _Mapping]]] = ..., trick: _Optional[_Iterable[_Union[_cards_pb2.Play, _Mapping]]] = ..., cards_per_trick: _Optional[int] = ..., out: _Optional[_Iterable[_Union[_cards_pb2.Seat, str]]] = ...) -> None: ...

class Trump(_message.Message):
    __slots__ = ("seat", "suit")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SUIT_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    suit: _cards_pb2.Suit
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., suit: _Optional[_Union[_cards_pb2.Suit, str]] = ...) -> None: ...
