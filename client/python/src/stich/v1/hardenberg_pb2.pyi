from stich.v1 import cards_pb2 as _cards_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Contract(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CONTRACT_UNSPECIFIED: _ClassVar[Contract]
    CONTRACT_NO_TRICKS: _ClassVar[Contract]
    CONTRACT_NO_CLUBS: _ClassVar[Contract]
    CONTRACT_NO_QUEENS: _ClassVar[Contract]
    CONTRACT_KING_AND_LAST: _ClassVar[Contract]
    CONTRACT_SOLITAIRE: _ClassVar[Contract]
CONTRACT_UNSPECIFIED: Contract
CONTRACT_NO_TRICKS: Contract
CONTRACT_NO_CLUBS: Contract
CONTRACT_NO_QUEENS: Contract
CONTRACT_KING_AND_LAST: Contract
CONTRACT_SOLITAIRE: Contract

class HardenbergRules(_message.Message):
    __slots__ = ("max_games", "threshold", "clubs_per_card", "club_jack_exempt", "refuse_false_pass")
    MAX_GAMES_FIELD_NUMBER: _ClassVar[int]
    THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    CLUBS_PER_CARD_FIELD_NUMBER: _ClassVar[int]
    CLUB_JACK_EXEMPT_FIELD_NUMBER: _ClassVar[int]
    REFUSE_FALSE_PASS_FIELD_NUMBER: _ClassVar[int]
    max_games: int
    threshold: int
    clubs_per_card: bool
    club_jack_exempt: bool
    refuse_false_pass: bool
    def __init__(self, max_games: _Optional[int] = ..., threshold: _Optional[int] = ..., clubs_per_card: bool = ..., club_jack_exempt: bool = ..., refuse_false_pass: bool = ...) -> None: ...

class HardenbergTable(_message.Message):
    __slots__ = ("game", "contract", "dealer", "trick", "rows", "bonus_turn", "round_scores", "totals", "last_game")
    GAME_FIELD_NUMBER: _ClassVar[int]
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    TRICK_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    BONUS_TURN_FIELD_NUMBER: _ClassVar[int]
    ROUND_SCORES_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    LAST_GAME_FIELD_NUMBER: _ClassVar[int]
    game: int
    contract: Contract
    dealer: _cards_pb2.Seat
    trick: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Play]
    rows: _containers.RepeatedCompositeFieldContainer[Row]
    bonus_turn: bool
    round_scores: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Score]
    totals: _containers.RepeatedCompositeFieldContainer[_cards_pb2.Score]
    last_game: int
    def __init__(self, game: _Optional[int] = ..., contract: _Optional[_Union[Contract, str]] = ..., dealer: _Optional[_Union[_cards_pb2.Seat, str]] = ..., trick: _Optional[_Iterable[_Union[_cards_pb2.Play, _Mapping]]] = ..., rows: _Optional[_Iterable[_Union[Row, _Mapping]]] = ..., bonus_turn: bool = ..., round_scores: _Optional[_Iterable[_Union[_cards_pb2.Score, _Mapping]]] = ..., totals: _Optional[_Iterable[_Union[_cards_pb2.Score, _Mapping]]] = ..., last_game: _Optional[int] = ...) -> None: ...

class Row(_message.Message):
    __slots__ = ("suit", "low", "high")
    SUIT_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    suit: _cards_pb2.Suit
    low: _cards_pb2.Rank
    high: _cards_pb2.Rank
    def __init__(self, suit: _Optional[_Union[_cards_pb2.Suit, str]] = ..., low: _Optional[_Union[_cards_pb2.Rank, str]] = ..., high: _Optional[_Union[_cards_pb2.Rank, str]] = ...) -> None: ...
