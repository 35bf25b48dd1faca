"""The deals of rules version 1, as docs/record-format.md gives them."""

import hashlib
import itertools
import struct

from stich import v1

SEATS = (v1.SEAT_NORTH, v1.SEAT_EAST, v1.SEAT_SOUTH, v1.SEAT_WEST)

#: Suit and rank, so that cards sort in deck order.
Card = tuple[int, int]
#: By seat, North first, each in deck order.
Hands = dict[int, list[Card]]

#: Each game's lowest rank, and the packets that it is dealt in.
_GAMES = {"hardenberg": (2, [1] * 13), "bauernheinrich": (7, [3, 2, 3])}


def cards_of(hand: v1.Hand) -> list[Card]:
    return [(card.suit, card.rank) for card in hand.cards]


def shuffled_hands(game: str, seed: bytes, dealer: int) -> Hands:
    lowest_rank, packets = _GAMES[game]
    deck = [(suit, rank) for suit in range(1, 5) for rank in range(lowest_rank, 15)]
    blocks = (hashlib.sha256(seed + struct.pack(">I", it)).digest() for it in itertools.count())
    words = (word for block in blocks for word in struct.unpack(">8I", block))
    for last in range(len(deck) - 1, 0, -1):
        limit = 2**32 - 2**32 % (last + 1)
        chosen = next(word for word in words if word < limit) % (last + 1)
        deck[last], deck[chosen] = deck[chosen], deck[last]
    hands: Hands = {seat: [] for seat in SEATS}
    cards = iter(deck)
    for size, step in itertools.product(packets, range(4)):
        # Seats count from 1, so the dealer's number is the index of the seat after the dealer.
        hands[SEATS[(dealer + step) % 4]].extend(itertools.islice(cards, size))
    return {seat: sorted(hand) for seat, hand in hands.items()}


def open_hands(deal: v1.Deal) -> Hands:
    """In an open deal, a hand without a seat is that of its place."""
    given = {hand.seat or place: cards_of(hand) for place, hand in enumerate(deal.hands, 1)}
    return {seat: sorted(given.get(seat, [])) for seat in SEATS}
