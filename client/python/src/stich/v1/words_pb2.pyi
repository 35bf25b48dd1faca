from stich.v1 import cards_pb2 as _cards_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Guide(_message.Message):
    __slots__ = ("title", "aim", "prompt", "move_labels", "side_action_labels", "hand", "trumps", "hand_labels", "table_lines", "rules", "side_action_rules", "false_pass_warning", "round_names")
    TITLE_FIELD_NUMBER: _ClassVar[int]
    AIM_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    MOVE_LABELS_FIELD_NUMBER: _ClassVar[int]
    SIDE_ACTION_LABELS_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    TRUMPS_FIELD_NUMBER: _ClassVar[int]
    HAND_LABELS_FIELD_NUMBER: _ClassVar[int]
    TABLE_LINES_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    SIDE_ACTION_RULES_FIELD_NUMBER: _ClassVar[int]
    FALSE_PASS_WARNING_FIELD_NUMBER: _ClassVar[int]
    ROUND_NAMES_FIELD_NUMBER: _ClassVar[int]
    title: str
    aim: str
    prompt: str
    move_labels: _containers.RepeatedScalarFieldContainer[str]
    side_action_labels: _containers.RepeatedScalarFieldContainer[str]
    hand: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Card]
    trumps: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Card]
    hand_labels: _containers.RepeatedScalarFieldContainer[str]
    table_lines: _containers.RepeatedScalarFieldContainer[str]
    rules: _containers.RepeatedScalarFieldContainer[str]
    side_action_rules: _containers.RepeatedScalarFieldContainer[str]
    false_pass_warning: str
    round_names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, title: _Optional[str] = ..., aim: _Optional[str] = ..., prompt: _Optional[str] = ..., move_labels: _Optional[_Iterable[str]] = ..., side_action_labels: _Optional[_Iterable[str]] = ..., hand: _Optional[_Iterable[_Union[_cards_pb2.Card, _Mapping]]] = ..., trumps: _Optional[_Iterable[_Union[_cards_pb2.Card, _Mapping]]] = ..., hand_labels: _Optional[_Iterable[str]] = ..., table_lines: _Optional[_Iterable[str]] = ..., rules: _Optional[_Iterable[str]] = ..., side_action_rules: _Optional[_Iterable[str]] = ..., false_pass_warning: _Optional[str] = ..., round_names: _Optional[_Iterable[str]] = ...) -> None: ...

class Sentence(_message.Message):
    __slots__ = ("sequence", "text", "notable")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    NOTABLE_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    text: str
    notable: bool
    def __init__(self, sequence: _Optional[int] = ..., text: _Optional[str] = ..., notable: bool = ...) -> None: ...
