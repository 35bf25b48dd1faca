from google.protobuf import duration_pb2 as _duration_pb2
from stich.v1 import bauernheinrich_pb2 as _bauernheinrich_pb2
from stich.v1 import cards_pb2 as _cards_pb2
from stich.v1 import hardenberg_pb2 as _hardenberg_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class MatchStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MATCH_STATUS_UNSPECIFIED: _ClassVar[MatchStatus]
    MATCH_STATUS_WAITING: _ClassVar[MatchStatus]
    MATCH_STATUS_PLAYING: _ClassVar[MatchStatus]
    MATCH_STATUS_OVER: _ClassVar[MatchStatus]

class Bot(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BOT_UNSPECIFIED: _ClassVar[Bot]
    BOT_RANDOM: _ClassVar[Bot]
    BOT_HEURISTIC: _ClassVar[Bot]
    BOT_SEARCH: _ClassVar[Bot]

class Honorific(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    HONORIFIC_UNSPECIFIED: _ClassVar[Honorific]
    HONORIFIC_MR: _ClassVar[Honorific]
    HONORIFIC_MS: _ClassVar[Honorific]

class Ending(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ENDING_UNSPECIFIED: _ClassVar[Ending]
    ENDING_PLAYED_OUT: _ClassVar[Ending]
    ENDING_REQUESTED: _ClassVar[Ending]
    ENDING_THRESHOLD: _ClassVar[Ending]
    ENDING_STALEMATE: _ClassVar[Ending]
    ENDING_ABORTED: _ClassVar[Ending]
MATCH_STATUS_UNSPECIFIED: MatchStatus
MATCH_STATUS_WAITING: MatchStatus
MATCH_STATUS_PLAYING: MatchStatus
MATCH_STATUS_OVER: MatchStatus
BOT_UNSPECIFIED: Bot
BOT_RANDOM: Bot
BOT_HEURISTIC: Bot
BOT_SEARCH: Bot
HONORIFIC_UNSPECIFIED: Honorific
HONORIFIC_MR: Honorific
HONORIFIC_MS: Honorific
ENDING_UNSPECIFIED: Ending
ENDING_PLAYED_OUT: Ending
ENDING_REQUESTED: Ending
ENDING_THRESHOLD: Ending
ENDING_STALEMATE: Ending
ENDING_ABORTED: Ending

class Settings(_message.Message):
    __slots__ = ("hardenberg", "bauernheinrich", "listed", "turn_limit", "bot_delay", "open_deals", "invite_only", "cut_limit", "reservations", "call_limit", "away_limit")
    HARDENBERG_FIELD_NUMBER: _ClassVar[int]
    BAUERNHEINRICH_FIELD_NUMBER: _ClassVar[int]
    LISTED_FIELD_NUMBER: _ClassVar[int]
    TURN_LIMIT_FIELD_NUMBER: _ClassVar[int]
    BOT_DELAY_FIELD_NUMBER: _ClassVar[int]
    OPEN_DEALS_FIELD_NUMBER: _ClassVar[int]
    INVITE_ONLY_FIELD_NUMBER: _ClassVar[int]
    CUT_LIMIT_FIELD_NUMBER: _ClassVar[int]
    RESERVATIONS_FIELD_NUMBER: _ClassVar[int]
    CALL_LIMIT_FIELD_NUMBER: _ClassVar[int]
    AWAY_LIMIT_FIELD_NUMBER: _ClassVar[int]
    hardenberg: _hardenberg_pb2.HardenbergRules
    bauernheinrich: _bauernheinrich_pb2.BauernheinrichRules
    listed: bool
    turn_limit: _duration_pb2.Duration
    bot_delay: _duration_pb2.Duration
    open_deals: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Deal]
    invite_only: bool
    cut_limit: _duration_pb2.Duration
    reservations: _containers.RepeatedCompositeFieldContainer[Reservation]
    call_limit: _duration_pb2.Duration
    away_limit: _duration_pb2.Duration
    def __init__(self, hardenberg: _Optional[_Union[_hardenberg_pb2.HardenbergRules, _Mapping]] = ..., bauernheinrich: _Optional[_Union[_bauernheinrich_pb2.BauernheinrichRules, _Mapping]] = ..., listed: bool = ..., turn_limit: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., bot_delay: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., open_deals: _Optional[_Iterable[_Union[_cards_pb2.Deal, _Mapping]]] = ..., invite_only: bool = ..., cut_limit: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., reservations: _Optional[_Iterable[_Union[Reservation, _Mapping]]] = ..., call_limit: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., away_limit: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class Reservation(_message.Message):
    __slots__ = ("seat", "name", "public_key")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    name: str
    public_key: bytes
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., name: _Optional[str] = ..., public_key: _Optional[bytes] = ...) -> None: ...

class SeatState(_message.Message):
    __slots__ = ("seat", "join_sequence", "left", "away", "clock_moves")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    JOIN_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    AWAY_FIELD_NUMBER: _ClassVar[int]
    CLOCK_MOVES_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    join_sequence: int
    left: bool
    away: bool
    clock_moves: int
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., join_sequence: _Optional[int] = ..., left: bool = ..., away: bool = ..., clock_moves: _Optional[int] = ...) -> None: ...

class Player(_message.Message):
    __slots__ = ("seat", "name", "honorific", "bot", "public_key")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    HONORIFIC_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    name: str
    honorific: Honorific
    bot: Bot
    public_key: bytes
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., name: _Optional[str] = ..., honorific: _Optional[_Union[Honorific, str]] = ..., bot: _Optional[_Union[Bot, str]] = ..., public_key: _Optional[bytes] = ...) -> None: ...

class MatchResult(_message.Message):
    __slots__ = ("ending", "standings")
    ENDING_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    ending: Ending
    standings: _containers.RepeatedCompositeFieldContainer[Standing]
    def __init__(self, ending: _Optional[_Union[Ending, str]] = ..., standings: _Optional[_Iterable[_Union[Standing, _Mapping]]] = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ("seat", "place", "points", "holds_title")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    HOLDS_TITLE_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    place: int
    points: int
    holds_title: bool
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., place: _Optional[int] = ..., points: _Optional[int] = ..., holds_title: bool = ...) -> None: ...

class TitleHolder(_message.Message):
    __slots__ = ("name", "honorific")
    NAME_FIELD_NUMBER: _ClassVar[int]
    HONORIFIC_FIELD_NUMBER: _ClassVar[int]
    name: str
    honorific: Honorific
    def __init__(self, name: _Optional[str] = ..., honorific: _Optional[_Union[Honorific, str]] = ...) -> None: ...
