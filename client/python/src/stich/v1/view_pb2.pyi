from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stich.v1 import action_pb2 as _action_pb2
from stich.v1 import bauernheinrich_pb2 as _bauernheinrich_pb2
from stich.v1 import cards_pb2 as _cards_pb2
from stich.v1 import hardenberg_pb2 as _hardenberg_pb2
from stich.v1 import match_pb2 as _match_pb2
from stich.v1 import words_pb2 as _words_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class View(_message.Message):
    __slots__ = ("match_id", "sequence", "status", "settings", "players", "title_holders", "viewer", "round", "hands", "hardenberg", "bauernheinrich", "turn", "turn_deadline", "legal_moves", "side_actions", "result", "hash", "open_deal_count", "cuts_due", "last_trick", "guide", "rules_version", "seats", "rematch_id")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    TITLE_HOLDERS_FIELD_NUMBER: _ClassVar[int]
    VIEWER_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    HANDS_FIELD_NUMBER: _ClassVar[int]
    HARDENBERG_FIELD_NUMBER: _ClassVar[int]
    BAUERNHEINRICH_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    TURN_DEADLINE_FIELD_NUMBER: _ClassVar[int]
    LEGAL_MOVES_FIELD_NUMBER: _ClassVar[int]
    SIDE_ACTIONS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    OPEN_DEAL_COUNT_FIELD_NUMBER: _ClassVar[int]
    CUTS_DUE_FIELD_NUMBER: _ClassVar[int]
    LAST_TRICK_FIELD_NUMBER: _ClassVar[int]
    GUIDE_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    REMATCH_ID_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    sequence: int
    status: _match_pb2.MatchStatus
    settings: _match_pb2.Settings
    players: _containers.RepeatedCompositeFieldContainer[_match_pb2.Player]
    title_holders: _containers.RepeatedCompositeFieldContainer[_match_pb2.TitleHolder]
    viewer: _cards_pb2.Seat
    round: int
    hands: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Hand]
    hardenberg: _hardenberg_pb2.HardenbergTable
    bauernheinrich: _bauernheinrich_pb2.BauernheinrichTable
    turn: _cards_pb2.Seat
    turn_deadline: _timestamp_pb2.Timestamp
    legal_moves: _containers.RepeatedCompositeFieldContainer[_action_pb2.SeatAction]
    side_actions: _containers.RepeatedCompositeFieldContainer[_action_pb2.SeatAction]
    result: _match_pb2.MatchResult
    hash: bytes
    open_deal_count: int
    cuts_due: _containers.RepeatedScalarFieldContainer[_cards_pb2.Seat]
    last_trick: _cards_pb2.Trick
    guide: _words_pb2.Guide
    rules_version: int
    seats: _containers.RepeatedCompositeFieldContainer[_match_pb2.SeatState]
    rematch_id: str
    def __init__(self, match_id: _Optional[str] = ..., sequence: _Optional[int] = ..., status: _Optional[_Union[_match_pb2.MatchStatus, str]] = ..., settings: _Optional[_Union[_match_pb2.Settings, _Mapping]] = ..., players: _Optional[_Iterable[_Union[_match_pb2.Player, _Mapping]]] = ..., title_holders: _Optional[_Iterable[_Union[_match_pb2.TitleHolder, _Mapping]]] = ..., viewer: _Optional[_Union[_cards_pb2.Seat, str]] = ..., round: _Optional[int] = ..., hands: _Optional[_Iterable[_Union[_cards_pb2.Hand, _Mapping]]] = ..., hardenberg: _Optional[_Union[_hardenberg_pb2.HardenbergTable, _Mapping]] = ..., bauernheinrich: _Optional[_Union[_bauernheinrich_pb2.BauernheinrichTable, _Mapping]] = ..., turn: _Optional[_Union[_cards_pb2.Seat, str]] = ..., turn_deadline: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., legal_moves: _Optional[_Iterable[_Union[_action_pb2.SeatAction, _Mapping]]] = ..., side_actions: _Optional[_Iterable[_Union[_action_pb2.SeatAction, _Mapping]]] = ..., result: _Optional[_Union[_match_pb2.MatchResult, _Mapping]] = ..., hash: _Optional[bytes] = ..., open_deal_count: _Optional[int] = ..., cuts_due: _Optional[_Iterable[_Union[_cards_pb2.Seat, str]]] = ..., last_trick: _Optional[_Union[_cards_pb2.Trick, _Mapping]] = ..., guide: _Optional[_Union[_words_pb2.Guide, _Mapping]] = ..., rules_version: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[_match_pb2.SeatState, _Mapping]]] = ..., rematch_id: _Optional[str] = ...) -> None: ...
