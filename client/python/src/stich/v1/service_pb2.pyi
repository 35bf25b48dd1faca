from google.protobuf import timestamp_pb2 as _timestamp_pb2
from stich.v1 import action_pb2 as _action_pb2
from stich.v1 import cards_pb2 as _cards_pb2
from stich.v1 import event_pb2 as _event_pb2
from stich.v1 import match_pb2 as _match_pb2
from stich.v1 import record_pb2 as _record_pb2
from stich.v1 import view_pb2 as _view_pb2
from stich.v1 import words_pb2 as _words_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CreateMatchRequest(_message.Message):
    __slots__ = ("request_id", "settings", "bots", "previous_match_id", "rules_version")
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    settings: _match_pb2.Settings
    bots: _containers.RepeatedCompositeFieldContainer[BotSeat]
    previous_match_id: str
    rules_version: int
    def __init__(self, request_id: _Optional[str] = ..., settings: _Optional[_Union[_match_pb2.Settings, _Mapping]] = ..., bots: _Optional[_Iterable[_Union[BotSeat, _Mapping]]] = ..., previous_match_id: _Optional[str] = ..., rules_version: _Optional[int] = ...) -> None: ...

class BotSeat(_message.Message):
    __slots__ = ("seat", "bot")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    bot: _match_pb2.Bot
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., bot: _Optional[_Union[_match_pb2.Bot, str]] = ...) -> None: ...

class CreateMatchResponse(_message.Message):
    __slots__ = ("match_id", "host_token", "view", "invitations")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    HOST_TOKEN_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    INVITATIONS_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    host_token: str
    view: _view_pb2.View
    invitations: _containers.RepeatedCompositeFieldContainer[Invitation]
    def __init__(self, match_id: _Optional[str] = ..., host_token: _Optional[str] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., invitations: _Optional[_Iterable[_Union[Invitation, _Mapping]]] = ...) -> None: ...

class Invitation(_message.Message):
    __slots__ = ("seat", "token")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    token: str
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., token: _Optional[str] = ...) -> None: ...

class JoinMatchRequest(_message.Message):
    __slots__ = ("request_id", "match_id", "name", "seat", "honorific", "cut_hash", "public_key", "rules_version")
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    HONORIFIC_FIELD_NUMBER: _ClassVar[int]
    CUT_HASH_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    match_id: str
    name: str
    seat: _cards_pb2.Seat
    honorific: _match_pb2.Honorific
    cut_hash: bytes
    public_key: bytes
    rules_version: int
    def __init__(self, request_id: _Optional[str] = ..., match_id: _Optional[str] = ..., name: _Optional[str] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., honorific: _Optional[_Union[_match_pb2.Honorific, str]] = ..., cut_hash: _Optional[bytes] = ..., public_key: _Optional[bytes] = ..., rules_version: _Optional[int] = ...) -> None: ...

class JoinMatchResponse(_message.Message):
    __slots__ = ("seat", "seat_token", "view")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SEAT_TOKEN_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    seat: _cards_pb2.Seat
    seat_token: str
    view: _view_pb2.View
    def __init__(self, seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., seat_token: _Optional[str] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ...) -> None: ...

class AddBotRequest(_message.Message):
    __slots__ = ("match_id", "bot")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    bot: BotSeat
    def __init__(self, match_id: _Optional[str] = ..., bot: _Optional[_Union[BotSeat, _Mapping]] = ...) -> None: ...

class AddBotResponse(_message.Message):
    __slots__ = ("view",)
    VIEW_FIELD_NUMBER: _ClassVar[int]
    view: _view_pb2.View
    def __init__(self, view: _Optional[_Union[_view_pb2.View, _Mapping]] = ...) -> None: ...

class RemovePlayerRequest(_message.Message):
    __slots__ = ("match_id", "seat", "join_sequence")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    JOIN_SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    seat: _cards_pb2.Seat
    join_sequence: int
    def __init__(self, match_id: _Optional[str] = ..., seat: _Optional[_Union[_cards_pb2.Seat, str]] = ..., join_sequence: _Optional[int] = ...) -> None: ...

class RemovePlayerResponse(_message.Message):
    __slots__ = ("view", "invitation")
    VIEW_FIELD_NUMBER: _ClassVar[int]
    INVITATION_FIELD_NUMBER: _ClassVar[int]
    view: _view_pb2.View
    invitation: Invitation
    def __init__(self, view: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., invitation: _Optional[_Union[Invitation, _Mapping]] = ...) -> None: ...

class OpenRematchRequest(_message.Message):
    __slots__ = ("match_id",)
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    def __init__(self, match_id: _Optional[str] = ...) -> None: ...

class OpenRematchResponse(_message.Message):
    __slots__ = ("match_id", "invitation", "invitations", "view")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    INVITATION_FIELD_NUMBER: _ClassVar[int]
    INVITATIONS_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    invitation: Invitation
    invitations: _containers.RepeatedCompositeFieldContainer[Invitation]
    view: _view_pb2.View
    def __init__(self, match_id: _Optional[str] = ..., invitation: _Optional[_Union[Invitation, _Mapping]] = ..., invitations: _Optional[_Iterable[_Union[Invitation, _Mapping]]] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ...) -> None: ...

class ActRequest(_message.Message):
    __slots__ = ("match_id", "after", "action", "signature")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    after: int
    action: _action_pb2.SeatAction
    signature: bytes
    def __init__(self, match_id: _Optional[str] = ..., after: _Optional[int] = ..., action: _Optional[_Union[_action_pb2.SeatAction, _Mapping]] = ..., signature: _Optional[bytes] = ...) -> None: ...

class ActResponse(_message.Message):
    __slots__ = ("event", "receipt", "view", "encoded_event")
    EVENT_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    ENCODED_EVENT_FIELD_NUMBER: _ClassVar[int]
    event: _event_pb2.MatchEvent
    receipt: _record_pb2.Receipt
    view: _view_pb2.View
    encoded_event: bytes
    def __init__(self, event: _Optional[_Union[_event_pb2.MatchEvent, _Mapping]] = ..., receipt: _Optional[_Union[_record_pb2.Receipt, _Mapping]] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., encoded_event: _Optional[bytes] = ...) -> None: ...

class WatchRequest(_message.Message):
    __slots__ = ("match_id", "after", "include_encoded", "rules_version")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_ENCODED_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    after: int
    include_encoded: bool
    rules_version: int
    def __init__(self, match_id: _Optional[str] = ..., after: _Optional[int] = ..., include_encoded: bool = ..., rules_version: _Optional[int] = ...) -> None: ...

class WatchResponse(_message.Message):
    __slots__ = ("events", "encoded_events", "view", "receipt", "sentences")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    ENCODED_EVENTS_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_event_pb2.MatchEvent]
    encoded_events: _containers.RepeatedScalarFieldContainer[bytes]
    view: _view_pb2.View
    receipt: _record_pb2.Receipt
    sentences: _containers.RepeatedCompositeFieldContainer[_words_pb2.Sentence]
    def __init__(self, events: _Optional[_Iterable[_Union[_event_pb2.MatchEvent, _Mapping]]] = ..., encoded_events: _Optional[_Iterable[bytes]] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., receipt: _Optional[_Union[_record_pb2.Receipt, _Mapping]] = ..., sentences: _Optional[_Iterable[_Union[_words_pb2.Sentence, _Mapping]]] = ...) -> None: ...

class PollRequest(_message.Message):
    __slots__ = ("match_id", "after", "include_encoded", "rules_version")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_ENCODED_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    after: int
    include_encoded: bool
    rules_version: int
    def __init__(self, match_id: _Optional[str] = ..., after: _Optional[int] = ..., include_encoded: bool = ..., rules_version: _Optional[int] = ...) -> None: ...

class PollResponse(_message.Message):
    __slots__ = ("events", "encoded_events", "view", "receipt", "sentences")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    ENCODED_EVENTS_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_event_pb2.MatchEvent]
    encoded_events: _containers.RepeatedScalarFieldContainer[bytes]
    view: _view_pb2.View
    receipt: _record_pb2.Receipt
    sentences: _containers.RepeatedCompositeFieldContainer[_words_pb2.Sentence]
    def __init__(self, events: _Optional[_Iterable[_Union[_event_pb2.MatchEvent, _Mapping]]] = ..., encoded_events: _Optional[_Iterable[bytes]] = ..., view: _Optional[_Union[_view_pb2.View, _Mapping]] = ..., receipt: _Optional[_Union[_record_pb2.Receipt, _Mapping]] = ..., sentences: _Optional[_Iterable[_Union[_words_pb2.Sentence, _Mapping]]] = ...) -> None: ...

class GetViewRequest(_message.Message):
    __slots__ = ("match_id", "sequence")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    SEQUENCE_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    sequence: int
    def __init__(self, match_id: _Optional[str] = ..., sequence: _Optional[int] = ...) -> None: ...

class GetViewResponse(_message.Message):
    __slots__ = ("view",)
    VIEW_FIELD_NUMBER: _ClassVar[int]
    view: _view_pb2.View
    def __init__(self, view: _Optional[_Union[_view_pb2.View, _Mapping]] = ...) -> None: ...

class ListMatchesRequest(_message.Message):
    __slots__ = ("page_size", "page_token", "status")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    status: _match_pb2.MatchStatus
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., status: _Optional[_Union[_match_pb2.MatchStatus, str]] = ...) -> None: ...

class ListMatchesResponse(_message.Message):
    __slots__ = ("matches", "next_page_token")
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[MatchSummary]
    next_page_token: str
    def __init__(self, matches: _Optional[_Iterable[_Union[MatchSummary, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class MatchSummary(_message.Message):
    __slots__ = ("match_id", "create_time", "status", "settings", "players", "result", "end_time", "open_deal_count", "rules_version", "seats", "connected_seats")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    OPEN_DEAL_COUNT_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    CONNECTED_SEATS_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    create_time: _timestamp_pb2.Timestamp
    status: _match_pb2.MatchStatus
    settings: _match_pb2.Settings
    players: _containers.RepeatedCompositeFieldContainer[_match_pb2.Player]
    result: _match_pb2.MatchResult
    end_time: _timestamp_pb2.Timestamp
    open_deal_count: int
    rules_version: int
    seats: _containers.RepeatedCompositeFieldContainer[_match_pb2.SeatState]
    connected_seats: int
    def __init__(self, match_id: _Optional[str] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., status: _Optional[_Union[_match_pb2.MatchStatus, str]] = ..., settings: _Optional[_Union[_match_pb2.Settings, _Mapping]] = ..., players: _Optional[_Iterable[_Union[_match_pb2.Player, _Mapping]]] = ..., result: _Optional[_Union[_match_pb2.MatchResult, _Mapping]] = ..., end_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., open_deal_count: _Optional[int] = ..., rules_version: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[_match_pb2.SeatState, _Mapping]]] = ..., connected_seats: _Optional[int] = ...) -> None: ...

class ExportRecordRequest(_message.Message):
    __slots__ = ("match_id",)
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    def __init__(self, match_id: _Optional[str] = ...) -> None: ...

class ExportRecordResponse(_message.Message):
    __slots__ = ("chunk",)
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    chunk: bytes
    def __init__(self, chunk: _Optional[bytes] = ...) -> None: ...

class AbortMatchRequest(_message.Message):
    __slots__ = ("match_id", "note")
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    note: str
    def __init__(self, match_id: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class AbortMatchResponse(_message.Message):
    __slots__ = ("view",)
    VIEW_FIELD_NUMBER: _ClassVar[int]
    view: _view_pb2.View
    def __init__(self, view: _Optional[_Union[_view_pb2.View, _Mapping]] = ...) -> None: ...

class WatchResultsRequest(_message.Message):
    __slots__ = ("cursor", "stop_at_end")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    STOP_AT_END_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    stop_at_end: bool
    def __init__(self, cursor: _Optional[str] = ..., stop_at_end: bool = ...) -> None: ...

class WatchResultsResponse(_message.Message):
    __slots__ = ("match", "cursor", "deleted", "stub")
    MATCH_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    DELETED_FIELD_NUMBER: _ClassVar[int]
    STUB_FIELD_NUMBER: _ClassVar[int]
    match: MatchSummary
    cursor: str
    deleted: bool
    stub: bytes
    def __init__(self, match: _Optional[_Union[MatchSummary, _Mapping]] = ..., cursor: _Optional[str] = ..., deleted: bool = ..., stub: _Optional[bytes] = ...) -> None: ...

class DeleteMatchRequest(_message.Message):
    __slots__ = ("match_id",)
    MATCH_ID_FIELD_NUMBER: _ClassVar[int]
    match_id: str
    def __init__(self, match_id: _Optional[str] = ...) -> None: ...

class DeleteMatchResponse(_message.Message):
    __slots__ = ("stub",)
    STUB_FIELD_NUMBER: _ClassVar[int]
    stub: bytes
    def __init__(self, stub: _Optional[bytes] = ...) -> None: ...

class GetServerInfoRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetServerInfoResponse(_message.Message):
    __slots__ = ("version", "server_key", "time", "operator_only")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    SERVER_KEY_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    OPERATOR_ONLY_FIELD_NUMBER: _ClassVar[int]
    version: str
    server_key: bytes
    time: _timestamp_pb2.Timestamp
    operator_only: bool
    def __init__(self, version: _Optional[str] = ..., server_key: _Optional[bytes] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., operator_only: bool = ...) -> None: ...
