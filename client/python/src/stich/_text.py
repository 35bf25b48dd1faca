"""Cards and actions as the text that is signed."""

import re

from stich import v1

_SEATS = dict(zip(v1.Seat.values()[1:], ["North", "East", "South", "West"], strict=True))
_SUITS = dict(zip(v1.Suit.values()[1:], "CSHD", strict=True))
_RANKS = dict(zip(v1.Rank.values()[1:], "23456789TJQKA", strict=True))
_SYMBOLS = str.maketrans("♣♠♥♦", "CSHD", "\ufe0e\ufe0f")
_CARDS = {
    text: (suit, rank)
    for suit, s in _SUITS.items()
    for rank, r in _RANKS.items()
    for text in (r + s, s + r)
}
_WORDS = {
    "pass_turn": "pass",
    "take_trick": "take",
    "request_end": "request-end",
    "come_back": "come-back",
    "leave": "leave",
}


def format_card(card: v1.Card) -> str:
    """Rank, then suit: `7H`, `TS`. What is neither is `?`."""
    return _RANKS.get(card.rank, "?") + _SUITS.get(card.suit, "?")


def parse_card(text: str) -> v1.Card:
    """Reads `7H`, `h7`, `10s` or `♠T`. Anything else is a `ValueError`."""
    found = _CARDS.get(text.strip().upper().translate(_SYMBOLS).replace("10", "T"))
    if found is None:
        raise ValueError(f"{text!r} is not a card such as 7H or TS")
    return v1.Card(suit=v1.Suit.Name(found[0]), rank=v1.Rank.Name(found[1]))


def format_action(action: v1.SeatAction) -> str:
    """The text that `parse_action` reads or, for a cut, `cut` and its entropy."""
    match action.WhichOneof("kind"):
        case "play_card":
            return format_card(action.play_card)
        case "challenge":
            return f"challenge {seat_letter(action.challenge.seat)}"
        case "call_clock":
            return f"call-clock {seat_letter(action.call_clock.seat)}"
        case "cut":
            return f"cut {action.cut.entropy.hex()}"
        case kind:
            return _WORDS.get(kind or "", "?")


def parse_action(text: str) -> v1.SeatAction:
    """Reads `7H`, `pass`, `take`, `challenge E`, `request-end`, `call-clock E`, `come-back` or
    `leave`, in any case.

    Anything else is a `ValueError`.
    """
    words = " ".join(text.lower().split())
    for kind, word in _WORDS.items():
        if words == word:
            action = v1.SeatAction()
            getattr(action, kind).SetInParent()
            return action
    for seat, name in _SEATS.items():
        if words in (f"challenge {name.lower()}", f"challenge {name[0].lower()}"):
            return v1.SeatAction(challenge=v1.Challenge(seat=v1.Seat.Name(seat)))
        if words in (f"call-clock {name.lower()}", f"call-clock {name[0].lower()}"):
            return v1.SeatAction(call_clock=v1.CallClock(seat=v1.Seat.Name(seat)))
    try:
        return v1.SeatAction(play_card=parse_card(text))
    except ValueError:
        others = "pass, take, challenge SEAT, request-end, call-clock SEAT, come-back or leave"
        raise ValueError(f"{text!r} is not a card such as 7H, {others}") from None


def seat_name(seat: int) -> str:
    return _SEATS.get(seat, "?")


def seat_letter(seat: int) -> str:
    return seat_name(seat)[0]


def printable(text: str) -> str:
    """Someone else's text, with whatever could steer a terminal written as an escape."""
    steering = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
    return re.sub(steering, lambda found: f"\\u{{{ord(found[0]):x}}}", text)
