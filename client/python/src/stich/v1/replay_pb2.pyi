from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stich.v1 import action_pb2 as _action_pb2
from stich.v1 import audit_pb2 as _audit_pb2
from stich.v1 import cards_pb2 as _cards_pb2
from stich.v1 import explanation_pb2 as _explanation_pb2
from stich.v1 import frame_pb2 as _frame_pb2
from stich.v1 import match_pb2 as _match_pb2
from stich.v1 import record_pb2 as _record_pb2
from stich.v1 import view_pb2 as _view_pb2
from stich.v1 import words_pb2 as _words_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ResultUnit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RESULT_UNIT_UNSPECIFIED: _ClassVar[ResultUnit]
    RESULT_UNIT_POINTS: _ClassVar[ResultUnit]
    RESULT_UNIT_PLACES: _ClassVar[ResultUnit]
RESULT_UNIT_UNSPECIFIED: ResultUnit
RESULT_UNIT_POINTS: ResultUnit
RESULT_UNIT_PLACES: ResultUnit

class Source(_message.Message):
    __slots__ = ("match_id", "file", "match_index")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    MATCH_INDEX_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    file: bytes
    match_index: int
    def __init__(self, match_id: _Optional[str] = ..., file: _Optional[bytes] = ..., match_index: _Optional[int] = ...) -> None: ...

class AuditMatchRequest(_message.Message):
    __slots__ = ("source", "receipts", "trusted_keys", "players")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    RECEIPTS_FIELD_NUMBER: _ClassVar[int]
    TRUSTED_KEYS_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    source: Source
    receipts: _containers.RepeatedCompositeFieldContainer[_record_pb2.Receipt]
    trusted_keys: _containers.RepeatedScalarFieldContainer[bytes]
    players: _containers.RepeatedCompositeFieldContainer[KnownPlayer]
    def __init__(self, source: _Optional[_Union[Source, _Mapping]] = ..., receipts: _Optional[_Iterable[_Union[_record_pb2.Receipt, _Mapping]]] = ..., trusted_keys: _Optional[_Iterable[bytes]] = ..., players: _Optional[_Iterable[_Union[KnownPlayer, _Mapping]]] = ...) -> None: ...

class KnownPlayer(_message.Message):
    __slots__ = ("name", "public_key")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    name: str
    public_key: bytes
    def __init__(self, name: _Optional[str] = ..., public_key: _Optional[bytes] = ...) -> None: ...

class AuditMatchResponse(_message.Message):
    __slots__ = ("verdict", "findings", "notes", "standings", "match_id", "server_key", "trusted", "game", "seats", "false_passes", "previous_match_id", "match_count", "conclusion", "unreadable")
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    SERVER_KEY_FIELD_NUMBER: _ClassVar[int]
    TRUSTED_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    FALSE_PASSES_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    MATCH_COUNT_FIELD_NUMBER: _ClassVar[int]
    CONCLUSION_FIELD_NUMBER: _ClassVar[int]
    UNREADABLE_FIELD_NUMBER: _ClassVar[int]
    verdict: _audit_pb2.Verdict
    findings: _containers.RepeatedCompositeFieldContainer[_audit_pb2.Finding]
    notes: _containers.RepeatedCompositeFieldContainer[_audit_pb2.Note]
    standings: _containers.RepeatedCompositeFieldContainer[_match_pb2.Standing]
    match_id: str
    server_key: bytes
    trusted: bool
    game: str
    seats: _containers.RepeatedCompositeFieldContainer[_audit_pb2.AuditedSeat]
    false_passes: _containers.RepeatedCompositeFieldContainer[_audit_pb2.FalsePass]
    previous_match_id: str
    match_count: int
    conclusion: str
    unreadable: bool
    def __init__(self, verdict: _Optional[_Union[_audit_pb2.Verdict, str]] = ..., findings: _Optional[_Iterable[_Union[_audit_pb2.Finding, _Mapping]]] = ..., notes: _Optional[_Iterable[_Union[_audit_pb2.Note, _Mapping]]] = ..., standings: _Optional[_Iterable[_Union[_match_pb2.Standing, _Mapping]]] = ..., match_id: _Optional[str] = ..., server_key: _Optional[bytes] = ..., trusted: bool = ..., game: _Optional[str] = ..., seats: _Optional[_Iterable[_Union[_audit_pb2.AuditedSeat, _Mapping]]] = ..., false_passes: _Optional[_Iterable[_Union[_audit_pb2.FalsePass, _Mapping]]] = ..., previous_match_id: _Optional[str] = ..., match_count: _Optional[int] = ..., conclusion: _Optional[str] = ..., unreadable: bool = ...) -> None: ...

class ListStepsRequest(_message.Message):
    __slots__ = ("source", "viewer", "page_size", "page_token", "frames")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    VIEWER_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    source: Source
    viewer: _cards_pb2.Seat
    page_size: int
    page_token: str
    frames: bool
    def __init__(self, source: _Optional[_Union[Source, _Mapping]] = ..., viewer: _Optional[_Union[_cards_pb2.Seat, str]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., frames: bool = ...) -> None: ...

class ListStepsResponse(_message.Message):
    __slots__ = ("steps", "next_page_token", "step_count", "verdict")
    STEPS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STEP_COUNT_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    next_page_token: str
    step_count: int
    verdict: _audit_pb2.Verdict
    def __init__(self, steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., step_count: _Optional[int] = ..., verdict: _Optional[_Union[_audit_pb2.Verdict, str]] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("sequence", "line", "view", "round_end", "sentences", "marks", "seat", "action", "frames")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    ROUND_END_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    MARKS_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    FRAMES_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    line: int
    view: _view_pb2.View
    round_end: _view_pb2.View
    sentences: _containers.RepeatedCompositeFieldContainer[_words_pb2.Sentence]
    marks: _containers.RepeatedCompositeFieldContainer[_frame_pb2.Mark]
    seat: _cards_pb2.Seat
    action: _action_pb2.SeatAction
    frames: _containers.RepeatedCompositeFieldContainer[_frame_pb2.Frame]
    def __init__(self, sequence: _Optional[int] = ..., line: _Optional[int] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., round_end: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., sentences: _Optional[_Iterable[_Union[_words_pb2.Sentence, _Mapping]]] = ..., marks: _Optional[_Iterable[_Union[_frame_pb2.Mark, _Mapping]]] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., action: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ..., frames: _Optional[_Iterable[_Union[_frame_pb2.Frame, _Mapping]]] = ...) -> None: ...

class ExplainStepRequest(_message.Message):
    __slots__ = ("source", "sequence", "viewer", "action", "seat")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    VIEWER_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    source: Source
    sequence: int
    viewer: _cards_pb2.Seat
    action: _action_pb2.SeatAction
    seat: _cards_pb2.Seat
    def __init__(self, source: _Optional[_Union[Source, _Mapping]] = ..., sequence: _Optional[int] = ..., viewer: _Optional[_Union[_cards_pb2.Seat, str]] = ..., action: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ...) -> None: ...

class ExplainStepResponse(_message.Message):
    __slots__ = ("kind", "sequence", "line", "time", "seat", "action", "author", "situation", "lot", "false_pass", "sentences", "next", "attempt", "deal", "score", "verdict")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KIND_UNSPECIFIED: _ClassVar[ExplainStepResponse.Kind]
        KIND_ACTION: _ClassVar[ExplainStepResponse.Kind]
        KIND_OTHER: _ClassVar[ExplainStepResponse.Kind]
        KIND_REFUSED: _ClassVar[ExplainStepResponse.Kind]
        KIND_OPEN: _ClassVar[ExplainStepResponse.Kind]
    KIND_UNSPECIFIED: ExplainStepResponse.Kind
    KIND_ACTION: ExplainStepResponse.Kind
    KIND_OTHER: ExplainStepResponse.Kind
    KIND_REFUSED: ExplainStepResponse.Kind
    KIND_OPEN: ExplainStepResponse.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    SITUATION_FIELD_NUMBER: _ClassVar[int]
    LOT_FIELD_NUMBER: _ClassVar[int]
    FALSE_PASS_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    ATTEMPT_FIELD_NUMBER: _ClassVar[int]
    DEAL_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    kind: ExplainStepResponse.Kind
    sequence: int
    line: int
    time: _timestamp_pb2.Timestamp
    seat: _cards_pb2.Seat
    action: _action_pb2.SeatAction
    author: _explanation_pb2.Author
    situation: _explanation_pb2.Situation
    lot: _explanation_pb2.Lot
    false_pass: _audit_pb2.FalsePass
    sentences: _containers.RepeatedCompositeFieldContainer[_words_pb2.Sentence]
    next: _cards_pb2.Seat
    attempt: _explanation_pb2.Attempt
    deal: _explanation_pb2.DealProof
    score: _explanation_pb2.ScoreTrace
    verdict: _audit_pb2.Verdict
    def __init__(self, kind: _Optional[_Union[ExplainStepResponse.Kind, str]] = ..., sequence: _Optional[int] = ..., line: _Optional[int] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., action: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ..., author: _Optional[_Union[_explanation_pb2.Author, _Mapping]] = ..., situation: _Optional[_Union[_explanation_pb2.Situation, _Mapping]] = ..., lot: _Optional[_Union[_explanation_pb2.Lot, _Mapping]] = ..., false_pass: _Optional[_Union[_audit_pb2.FalsePass, _Mapping]] = ..., sentences: _Optional[_Iterable[_Union[_words_pb2.Sentence, _Mapping]]] = ..., next: _Optional[_Union[_cards_pb2.Seat, str]] = ..., attempt: _Optional[_Union[_explanation_pb2.Attempt, _Mapping]] = ..., deal: _Optional[_Union[_explanation_pb2.DealProof, _Mapping]] = ..., score: _Optional[_Union[_explanation_pb2.ScoreTrace, _Mapping]] = ..., verdict: _Optional[_Union[_audit_pb2.Verdict, str]] = ...) -> None: ...

class ReviewMovesRequest(_message.Message):
    __slots__ = ("source", "seat", "round", "page_size", "page_token")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    source: Source
    seat: _cards_pb2.Seat
    round: int
    page_size: int
    page_token: str
    def __init__(self, source: _Optional[_Union[Source, _Mapping]] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., round: _Optional[int] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ReviewMovesResponse(_message.Message):
    __slots__ = ("decisions", "next_page_token", "unit")
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    decisions: _containers.RepeatedCompositeFieldContainer[Decision]
    next_page_token: str
    unit: ResultUnit
    def __init__(self, decisions: _Optional[_Iterable[_Union[Decision, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., unit: _Optional[_Union[ResultUnit, str]] = ...) -> None: ...

class Decision(_message.Message):
    __slots__ = ("sequence", "line", "round", "seat", "played", "best", "cost", "margin", "costly")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    BEST_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    MARGIN_FIELD_NUMBER: _ClassVar[int]
    COSTLY_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    line: int
    round: int
    seat: _cards_pb2.Seat
    played: _action_pb2.SeatAction
    best: _action_pb2.SeatAction
    cost: float
    margin: float
    costly: bool
    def __init__(self, sequence: _Optional[int] = ..., line: _Optional[int] = ..., round: _Optional[int] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., played: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ..., best: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ..., cost: _Optional[float] = ..., margin: _Optional[float] = ..., costly: bool = ...) -> None: ...

class SuggestMoveRequest(_message.Message):
    __slots__ = ("source", "sequence")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    source: Source
    sequence: int
    def __init__(self, source: _Optional[_Union[Source, _Mapping]] = ..., sequence: _Optional[int] = ...) -> None: ...

class SuggestMoveResponse(_message.Message):
    __slots__ = ("sequence", "seat", "moves", "unit", "samples")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    seat: _cards_pb2.Seat
    moves: _containers.RepeatedCompositeFieldContainer[WeighedMove]
    unit: ResultUnit
    samples: int
    def __init__(self, sequence: _Optional[int] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., moves: _Optional[_Iterable[_Union[WeighedMove, _Mapping]]] = ..., unit: _Optional[_Union[ResultUnit, str]] = ..., samples: _Optional[int] = ...) -> None: ...

class WeighedMove(_message.Message):
    __slots__ = ("action", "expected", "cost", "margin")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    MARGIN_FIELD_NUMBER: _ClassVar[int]
    action: _action_pb2.SeatAction
    expected: float
    cost: float
    margin: float
    def __init__(self, action: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ..., expected: _Optional[float] = ..., cost: _Optional[float] = ..., margin: _Optional[float] = ...) -> None: ...
