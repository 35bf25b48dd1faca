from google.protobuf import duration_pb2 as _duration_pb2
from stich.v1 import action_pb2 as _action_pb2
from stich.v1 import audit_pb2 as _audit_pb2
from stich.v1 import cards_pb2 as _cards_pb2
from stich.v1 import event_pb2 as _event_pb2
from stich.v1 import match_pb2 as _match_pb2
from stich.v1 import view_pb2 as _view_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Author(_message.Message):
    __slots__ = ("actor", "public_key", "after", "left_at", "time_allowed", "time_taken", "called_by", "called_at", "away")
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    LEFT_AT_FIELD_NUMBER: _ClassVar[int]
    TIME_ALLOWED_FIELD_NUMBER: _ClassVar[int]
    TIME_TAKEN_FIELD_NUMBER: _ClassVar[int]
    CALLED_BY_FIELD_NUMBER: _ClassVar[int]
    CALLED_AT_FIELD_NUMBER: _ClassVar[int]
    AWAY_FIELD_NUMBER: _ClassVar[int]
    actor: _event_pb2.Actor
    public_key: bytes
    after: int
    left_at: int
    time_allowed: _duration_pb2.Duration
    time_taken: _duration_pb2.Duration
    called_by: _cards_pb2.Seat
    called_at: int
    away: bool
    def __init__(self, actor: _Optional[_Union[_event_pb2.Actor, str]] = ..., public_key: _Optional[bytes] = ..., after: _Optional[int] = ..., left_at: _Optional[int] = ..., time_allowed: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., time_taken: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., called_by: _Optional[_Union[_cards_pb2.Seat, str]] = ..., called_at: _Optional[int] = ..., away: bool = ...) -> None: ...

class Situation(_message.Message):
    __slots__ = ("seat", "hand_known", "held", "legal_moves", "side_actions", "table")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    HAND_KNOWN_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    LEGAL_MOVES_FIELD_NUMBER: _ClassVar[int]
    SIDE_ACTIONS_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    hand_known: bool
    held: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Card]
    legal_moves: _containers.RepeatedCompositeFieldContainer[_action_pb2.SeatAction]
    side_actions: _containers.RepeatedCompositeFieldContainer[_action_pb2.SeatAction]
    table: _view_pb2.View
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., hand_known: bool = ..., held: _Optional[_Iterable[_Union[_cards_pb2.Card, _Mapping]]] = ..., legal_moves: _Optional[_Iterable[_Union[_action_pb2.SeatAction, _Mapping]]] = ..., side_actions: _Optional[_Iterable[_Union[_action_pb2.SeatAction, _Mapping]]] = ..., table: _Optional[_Union[_view_pb2.View, _Mapping]] = ...) -> None: ...

class Lot(_message.Message):
    __slots__ = ("number", "moves_before", "choices", "drawn")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    MOVES_BEFORE_FIELD_NUMBER: _ClassVar[int]
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    DRAWN_FIELD_NUMBER: _ClassVar[int]
    number: int
    moves_before: int
    choices: int
    drawn: _action_pb2.SeatAction
    def __init__(self, number: _Optional[int] = ..., moves_before: _Optional[int] = ..., choices: _Optional[int] = ..., drawn: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ...) -> None: ...

class Attempt(_message.Message):
    __slots__ = ("seat", "action", "legality", "reason", "refusal", "fitted", "rule", "results")
    class Legality(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        LEGALITY_UNSPECIFIED: _ClassVar[Attempt.Legality]
        LEGALITY_LEGAL: _ClassVar[Attempt.Legality]
        LEGALITY_ILLEGAL: _ClassVar[Attempt.Legality]
        LEGALITY_FALSE_PASS: _ClassVar[Attempt.Legality]
        LEGALITY_UNKNOWN: _ClassVar[Attempt.Legality]
    LEGALITY_UNSPECIFIED: Attempt.Legality
    LEGALITY_LEGAL: Attempt.Legality
    LEGALITY_ILLEGAL: Attempt.Legality
    LEGALITY_FALSE_PASS: Attempt.Legality
    LEGALITY_UNKNOWN: Attempt.Legality
    SEAT_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    LEGALITY_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REFUSAL_FIELD_NUMBER: _ClassVar[int]
    FITTED_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    action: _action_pb2.SeatAction
    legality: Attempt.Legality
    reason: str
    refusal: str
    fitted: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Card]
    rule: str
    results: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., action: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ..., legality: _Optional[_Union[Attempt.Legality, str]] = ..., reason: _Optional[str] = ..., refusal: _Optional[str] = ..., fitted: _Optional[_Iterable[_Union[_cards_pb2.Card, _Mapping]]] = ..., rule: _Optional[str] = ..., results: _Optional[_Iterable[str]] = ...) -> None: ...

class DealProof(_message.Message):
    __slots__ = ("round", "dealer", "sequence", "line", "origin", "deal", "commitment", "cuts", "secret", "revealed_at", "seed")
    class Origin(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        ORIGIN_UNSPECIFIED: _ClassVar[DealProof.Origin]
        ORIGIN_SHUFFLED: _ClassVar[DealProof.Origin]
        ORIGIN_OPEN: _ClassVar[DealProof.Origin]
        ORIGIN_TYPED: _ClassVar[DealProof.Origin]
        ORIGIN_UNKNOWN: _ClassVar[DealProof.Origin]
    ORIGIN_UNSPECIFIED: DealProof.Origin
    ORIGIN_SHUFFLED: DealProof.Origin
    ORIGIN_OPEN: DealProof.Origin
    ORIGIN_TYPED: DealProof.Origin
    ORIGIN_UNKNOWN: DealProof.Origin
    ROUND_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    DEAL_FIELD_NUMBER: _ClassVar[int]
    COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    CUTS_FIELD_NUMBER: _ClassVar[int]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    REVEALED_AT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    round: int
    dealer: _cards_pb2.Seat
    sequence: int
    line: int
    origin: DealProof.Origin
    deal: _cards_pb2.Deal
    commitment: bytes
    cuts: _containers.RepeatedCompositeFieldContainer[CutProof]
    secret: bytes
    revealed_at: int
    seed: bytes
    def __init__(self, round: _Optional[int] = ..., dealer: _Optional[_Union[_cards_pb2.Seat, str]] = ..., sequence: _Optional[int] = ..., line: _Optional[int] = ..., origin: _Optional[_Union[DealProof.Origin, str]] = ..., deal: _Optional[_Union[_cards_pb2.Deal, _Mapping]] = ..., commitment: _Optional[bytes] = ..., cuts: _Optional[_Iterable[_Union[CutProof, _Mapping]]] = ..., secret: _Optional[bytes] = ..., revealed_at: _Optional[int] = ..., seed: _Optional[bytes] = ...) -> None: ...

class CutProof(_message.Message):
    __slots__ = ("seat", "entropy", "bound_at", "revealed_at", "signed")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    ENTROPY_FIELD_NUMBER: _ClassVar[int]
    BOUND_AT_FIELD_NUMBER: _ClassVar[int]
    REVEALED_AT_FIELD_NUMBER: _ClassVar[int]
    SIGNED_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    entropy: bytes
    bound_at: int
    revealed_at: int
    signed: bool
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., entropy: _Optional[bytes] = ..., bound_at: _Optional[int] = ..., revealed_at: _Optional[int] = ..., signed: bool = ...) -> None: ...

class ScoreTrace(_message.Message):
    __slots__ = ("round", "entries", "ended", "scores", "totals", "result")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    round: int
    entries: _containers.RepeatedCompositeFieldContainer[ScoreEntry]
    ended: bool
    scores: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Score]
    totals: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Score]
    result: _match_pb2.MatchResult
    def __init__(self, round: _Optional[int] = ..., entries: _Optional[_Iterable[_Union[ScoreEntry, _Mapping]]] = ..., ended: bool = ..., scores: _Optional[_Iterable[_Union[_cards_pb2.Score, _Mapping]]] = ..., totals: _Optional[_Iterable[_Union[_cards_pb2.Score, _Mapping]]] = ..., result: _Optional[_Union[_match_pb2.MatchResult, _Mapping]] = ...) -> None: ...

class ScoreEntry(_message.Message):
    __slots__ = ("kind", "sequence", "line", "seat", "points", "trick_number", "plays", "costly_cards", "costs_itself", "place", "false_passes")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        KIND_UNSPECIFIED: _ClassVar[ScoreEntry.Kind]
        KIND_TRICK: _ClassVar[ScoreEntry.Kind]
        KIND_WENT_OUT: _ClassVar[ScoreEntry.Kind]
        KIND_CAUGHT: _ClassVar[ScoreEntry.Kind]
    KIND_UNSPECIFIED: ScoreEntry.Kind
    KIND_TRICK: ScoreEntry.Kind
    KIND_WENT_OUT: ScoreEntry.Kind
    KIND_CAUGHT: ScoreEntry.Kind
    KIND_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    TRICK_NUMBER_FIELD_NUMBER: _ClassVar[int]
    PLAYS_FIELD_NUMBER: _ClassVar[int]
    COSTLY_CARDS_FIELD_NUMBER: _ClassVar[int]
    COSTS_ITSELF_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    FALSE_PASSES_FIELD_NUMBER: _ClassVar[int]
    kind: ScoreEntry.Kind
    sequence: int
    line: int
    seat: _cards_pb2.Seat
    points: int
    trick_number: int
    plays: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Play]
    costly_cards: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Card]
    costs_itself: bool
    place: int
    false_passes: _containers.RepeatedCompositeFieldContainer[_audit_pb2.FalsePass]
    def __init__(self, kind: _Optional[_Union[ScoreEntry.Kind, str]] = ..., sequence: _Optional[int] = ..., line: _Optional[int] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., points: _Optional[int] = ..., trick_number: _Optional[int] = ..., plays: _Optional[_Iterable[_Union[_cards_pb2.Play, _Mapping]]] = ..., costly_cards: _Optional[_Iterable[_Union[_cards_pb2.Card, _Mapping]]] = ..., costs_itself: bool = ..., place: _Optional[int] = ..., false_passes: _Optional[_Iterable[_Union[_audit_pb2.FalsePass, _Mapping]]] = ...) -> None: ...
