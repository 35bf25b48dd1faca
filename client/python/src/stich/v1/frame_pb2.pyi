from stich.v1 import cards_pb2 as _cards_pb2
from stich.v1 import hardenberg_pb2 as _hardenberg_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Frame(_message.Message):
    __slots__ = ("round", "starts_round", "ends_trick", "title", "aim", "story", "seats", "turn", "legal_cards", "prompt", "open_prompt", "trick", "top_card", "caption", "has_rows", "rows", "marks", "has_points")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    STARTS_ROUND_FIELD_NUMBER: _ClassVar[int]
    ENDS_TRICK_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    AIM_FIELD_NUMBER: _ClassVar[int]
    STORY_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    LEGAL_CARDS_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    OPEN_PROMPT_FIELD_NUMBER: _ClassVar[int]
    TRICK_FIELD_NUMBER: _ClassVar[int]
    TOP_CARD_FIELD_NUMBER: _ClassVar[int]
    CAPTION_FIELD_NUMBER: _ClassVar[int]
    HAS_ROWS_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    MARKS_FIELD_NUMBER: _ClassVar[int]
    HAS_POINTS_FIELD_NUMBER: _ClassVar[int]
    round: int
    starts_round: bool
    ends_trick: bool
    title: str
    aim: str
    story: str
    seats: _containers.RepeatedCompositeFieldContainer[FrameSeat]
    turn: _cards_pb2.Seat
    legal_cards: str
    prompt: str
    open_prompt: str
    trick: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Play]
    top_card: str
    caption: str
    has_rows: bool
    rows: _containers.RepeatedCompositeFieldContainer[_hardenberg_pb2.Row]
    marks: _containers.RepeatedCompositeFieldContainer[Mark]
    has_points: bool
    def __init__(self, round: _Optional[int] = ..., starts_round: bool = ..., ends_trick: bool = ..., title: _Optional[str] = ..., aim: _Optional[str] = ..., story: _Optional[str] = ..., seats: _Optional[_Iterable[_Union[FrameSeat, _Mapping]]] = ..., turn: _Optional[_Union[_cards_pb2.Seat, str]] = ..., legal_cards: _Optional[str] = ..., prompt: _Optional[str] = ..., open_prompt: _Optional[str] = ..., trick: _Optional[_Iterable[_Union[_cards_pb2.Play, _Mapping]]] = ..., top_card: _Optional[str] = ..., caption: _Optional[str] = ..., has_rows: bool = ..., rows: _Optional[_Iterable[_Union[_hardenberg_pb2.Row, _Mapping]]] = ..., marks: _Optional[_Iterable[_Union[Mark, _Mapping]]] = ..., has_points: bool = ...) -> None: ...

class FrameSeat(_message.Message):
    __slots__ = ("name", "card_count", "hand", "open_hand", "badges", "round_points", "total_points")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CARD_COUNT_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    OPEN_HAND_FIELD_NUMBER: _ClassVar[int]
    BADGES_FIELD_NUMBER: _ClassVar[int]
    ROUND_POINTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_POINTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    card_count: int
    hand: str
    open_hand: str
    badges: _containers.RepeatedScalarFieldContainer[str]
    round_points: int
    total_points: int
    def __init__(self, name: _Optional[str] = ..., card_count: _Optional[int] = ..., hand: _Optional[str] = ..., open_hand: _Optional[str] = ..., badges: _Optional[_Iterable[str]] = ..., round_points: _Optional[int] = ..., total_points: _Optional[int] = ...) -> None: ...

class Mark(_message.Message):
    __slots__ = ("kind", "text", "reason", "card", "owner", "open_text")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KIND_UNSPECIFIED: _ClassVar[Mark.Kind]
        KIND_FINDING: _ClassVar[Mark.Kind]
        KIND_NOTE: _ClassVar[Mark.Kind]
    KIND_UNSPECIFIED: Mark.Kind
    KIND_FINDING: Mark.Kind
    KIND_NOTE: Mark.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    OPEN_TEXT_FIELD_NUMBER: _ClassVar[int]
    kind: Mark.Kind
    text: str
    reason: str
    card: _cards_pb2.Card
    owner: _cards_pb2.Seat
    open_text: str
    def __init__(self, kind: _Optional[_Union[Mark.Kind, str]] = ..., text: _Optional[str] = ..., reason: _Optional[str] = ..., card: _Optional[_Union[_cards_pb2.Card, _Mapping]] = ..., owner: _Optional[_Union[_cards_pb2.Seat, str]] = ..., open_text: _Optional[str] = ...) -> None: ...
