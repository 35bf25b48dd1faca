from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stich.v1 import action_pb2 as _action_pb2
from stich.v1 import bauernheinrich_pb2 as _bauernheinrich_pb2
from stich.v1 import cards_pb2 as _cards_pb2
from stich.v1 import hardenberg_pb2 as _hardenberg_pb2
from stich.v1 import match_pb2 as _match_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Actor(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACTOR_UNSPECIFIED: _ClassVar[Actor]
    ACTOR_PLAYER: _ClassVar[Actor]
    ACTOR_BOT: _ClassVar[Actor]
    ACTOR_CLOCK: _ClassVar[Actor]
ACTOR_UNSPECIFIED: Actor
ACTOR_PLAYER: Actor
ACTOR_BOT: Actor
ACTOR_CLOCK: Actor

class MatchEvent(_message.Message):
    __slots__ = ("sequence", "previous_hash", "time", "created", "joined", "acted", "aborted", "removed", "outcomes", "turn")
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_HASH_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    CREATED_FIELD_NUMBER: _ClassVar[int]
    JOINED_FIELD_NUMBER: _ClassVar[int]
    ACTED_FIELD_NUMBER: _ClassVar[int]
    ABORTED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    OUTCOMES_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    sequence: int
    previous_hash: bytes
    time: _timestamp_pb2.Timestamp
    created: MatchCreated
    joined: PlayerJoined
    acted: SeatActed
    aborted: MatchAborted
    removed: PlayerRemoved
    outcomes: _containers.RepeatedCompositeFieldContainer[Outcome]
    turn: _cards_pb2.Seat
    def __init__(self, sequence: _Optional[int] = ..., previous_hash: _Optional[bytes] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., created: _Optional[_Union[MatchCreated, _Mapping]] = ..., joined: _Optional[_Union[PlayerJoined, _Mapping]] = ..., acted: _Optional[_Union[SeatActed, _Mapping]] = ..., aborted: _Optional[_Union[MatchAborted, _Mapping]] = ..., removed: _Optional[_Union[PlayerRemoved, _Mapping]] = ..., outcomes: _Optional[_Iterable[_Union[Outcome, _Mapping]]] = ..., turn: _Optional[_Union[_cards_pb2.Seat, str]] = ...) -> None: ...

class MatchCreated(_message.Message):
    __slots__ = ("match_id", "settings", "rules_version", "server_key", "commitment", "salt", "previous_match_id", "previous_match_hash", "title_holders", "hostless")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    SERVER_KEY_FIELD_NUMBER: _ClassVar[int]
    COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    SALT_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_MATCH_HASH_FIELD_NUMBER: _ClassVar[int]
    TITLE_HOLDERS_FIELD_NUMBER: _ClassVar[int]
    HOSTLESS_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    settings: _match_pb2.Settings
    rules_version: int
    server_key: bytes
    commitment: bytes
    salt: bytes
    previous_match_id: str
    previous_match_hash: bytes
    title_holders: _containers.RepeatedCompositeFieldContainer[_match_pb2.TitleHolder]
    hostless: bool
    def __init__(self, match_id: _Optional[str] = ..., settings: _Optional[_Union[_match_pb2.Settings, _Mapping]] = ..., rules_version: _Optional[int] = ..., server_key: _Optional[bytes] = ..., commitment: _Optional[bytes] = ..., salt: _Optional[bytes] = ..., previous_match_id: _Optional[str] = ..., previous_match_hash: _Optional[bytes] = ..., title_holders: _Optional[_Iterable[_Union[_match_pb2.TitleHolder, _Mapping]]] = ..., hostless: bool = ...) -> None: ...

class PlayerJoined(_message.Message):
    __slots__ = ("player", "cut_hash", "request_digest")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    CUT_HASH_FIELD_NUMBER: _ClassVar[int]
    REQUEST_DIGEST_FIELD_NUMBER: _ClassVar[int]
    player: _match_pb2.Player
    cut_hash: bytes
    request_digest: bytes
    def __init__(self, player: _Optional[_Union[_match_pb2.Player, _Mapping]] = ..., cut_hash: _Optional[bytes] = ..., request_digest: _Optional[bytes] = ...) -> None: ...

class PlayerRemoved(_message.Message):
    __slots__ = ("seat", "join_sequence", "by_operator")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    JOIN_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    BY_OPERATOR_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    join_sequence: int
    by_operator: bool
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., join_sequence: _Optional[int] = ..., by_operator: bool = ...) -> None: ...

class SeatActed(_message.Message):
    __slots__ = ("seat", "action", "actor", "after", "signature")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    action: _action_pb2.SeatAction
    actor: Actor
    after: int
    signature: bytes
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., action: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ..., actor: _Optional[_Union[Actor, str]] = ..., after: _Optional[int] = ..., signature: _Optional[bytes] = ...) -> None: ...

class MatchAborted(_message.Message):
    __slots__ = ("cause", "note")
    class Cause(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        CAUSE_UNSPECIFIED: _ClassVar[MatchAborted.Cause]
        CAUSE_HOST: _ClassVar[MatchAborted.Cause]
        CAUSE_OPERATOR: _ClassVar[MatchAborted.Cause]
        CAUSE_IDLE: _ClassVar[MatchAborted.Cause]
        CAUSE_RESTORED: _ClassVar[MatchAborted.Cause]
        CAUSE_CUT_MISSING: _ClassVar[MatchAborted.Cause]
    CAUSE_UNSPECIFIED: MatchAborted.Cause
    CAUSE_HOST: MatchAborted.Cause
    CAUSE_OPERATOR: MatchAborted.Cause
    CAUSE_IDLE: MatchAborted.Cause
    CAUSE_RESTORED: MatchAborted.Cause
    CAUSE_CUT_MISSING: MatchAborted.Cause
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    cause: MatchAborted.Cause
    note: str
    def __init__(self, cause: _Optional[_Union[MatchAborted.Cause, str]] = ..., note: _Optional[str] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("round_started", "trick_won", "trick_taken", "trick_cleared", "seat_went_out", "challenge_failed", "false_pass_caught", "round_ended", "match_ended")
    ROUND_STARTED_FIELD_NUMBER: _ClassVar[int]
    TRICK_WON_FIELD_NUMBER: _ClassVar[int]
    TRICK_TAKEN_FIELD_NUMBER: _ClassVar[int]
    TRICK_CLEARED_FIELD_NUMBER: _ClassVar[int]
    SEAT_WENT_OUT_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FAILED_FIELD_NUMBER: _ClassVar[int]
    FALSE_PASS_CAUGHT_FIELD_NUMBER: _ClassVar[int]
    ROUND_ENDED_FIELD_NUMBER: _ClassVar[int]
    MATCH_ENDED_FIELD_NUMBER: _ClassVar[int]
    round_started: RoundStarted
    trick_won: _cards_pb2.Trick
    trick_taken: _cards_pb2.Trick
    trick_cleared: _cards_pb2.Trick
    seat_went_out: SeatWentOut
    challenge_failed: ChallengeFailed
    false_pass_caught: FalsePassCaught
    round_ended: RoundEnded
    match_ended: _match_pb2.MatchResult
    def __init__(self, round_started: _Optional[_Union[RoundStarted, _Mapping]] = ..., trick_won: _Optional[_Union[_cards_pb2.Trick, _Mapping]] = ..., trick_taken: _Optional[_Union[_cards_pb2.Trick, _Mapping]] = ..., trick_cleared: _Optional[_Union[_cards_pb2.Trick, _Mapping]] = ..., seat_went_out: _Optional[_Union[SeatWentOut, _Mapping]] = ..., challenge_failed: _Optional[_Union[ChallengeFailed, _Mapping]] = ..., false_pass_caught: _Optional[_Union[FalsePassCaught, _Mapping]] = ..., round_ended: _Optional[_Union[RoundEnded, _Mapping]] = ..., match_ended: _Optional[_Union[_match_pb2.MatchResult, _Mapping]] = ...) -> None: ...

class RoundStarted(_message.Message):
    __slots__ = ("round", "dealer", "contract", "trumps")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    TRUMPS_FIELD_NUMBER: _ClassVar[int]
    round: int
    dealer: _cards_pb2.Seat
    contract: _hardenberg_pb2.Contract
    trumps: _containers.RepeatedCompositeFieldContainer[_bauernheinrich_pb2.Trump]
    def __init__(self, round: _Optional[int] = ..., dealer: _Optional[_Union[_cards_pb2.Seat, str]] = ..., contract: _Optional[_Union[_hardenberg_pb2.Contract, str]] = ..., trumps: _Optional[_Iterable[_Union[_bauernheinrich_pb2.Trump, _Mapping]]] = ...) -> None: ...

class SeatWentOut(_message.Message):
    __slots__ = ("seat", "place")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    place: int
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., place: _Optional[int] = ...) -> None: ...

class ChallengeFailed(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class FalsePassCaught(_message.Message):
    __slots__ = ("seats",)
    SEATS_FIELD_NUMBER: _ClassVar[int]
    seats: _containers.RepeatedScalarFieldContainer[_cards_pb2.Seat]
    def __init__(self, seats: _Optional[_Iterable[_Union[_cards_pb2.Seat, str]]] = ...) -> None: ...

class RoundEnded(_message.Message):
    __slots__ = ("round", "secret", "deal", "scores", "totals")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    DEAL_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    round: int
    secret: bytes
    deal: _cards_pb2.Deal
    scores: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Score]
    totals: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Score]
    def __init__(self, round: _Optional[int] = ..., secret: _Optional[bytes] = ..., deal: _Optional[_Union[_cards_pb2.Deal, _Mapping]] = ..., scores: _Optional[_Iterable[_Union[_cards_pb2.Score, _Mapping]]] = ..., totals: _Optional[_Iterable[_Union[_cards_pb2.Score, _Mapping]]] = ...) -> None: ...
