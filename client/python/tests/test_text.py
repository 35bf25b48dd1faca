import re

import pytest

import stich
from stich import errors, v1

DECK = [rank + suit for suit in "CSHD" for rank in "23456789TJQKA"]
OTHERS = ["pass", "take", "challenge E", "request-end", "call-clock E", "come-back", "leave"]


@pytest.mark.parametrize("text", [*DECK, *OTHERS])
def test_an_action_is_read_as_it_is_written(text):
    assert stich.format_action(stich.parse_action(text)) == text


@pytest.mark.parametrize("text", ["TS", "10s", "S10", "♠T", "♠\ufe0f10", " ts\n"])
def test_a_card_is_read_in_any_order_and_case(text):
    assert stich.parse_card(text) == v1.Card(suit=v1.SUIT_SPADES, rank=v1.RANK_TEN)


def test_a_challenge_takes_a_seats_name():
    assert stich.parse_action("Challenge  WEST").challenge.seat == v1.SEAT_WEST


@pytest.mark.parametrize(
    "text", ["", "1S", "7", "7HH", "challenge", "challenge X", "call-clock", "\x1b[2J"]
)
def test_other_text_is_named_in_the_error(text):
    with pytest.raises(ValueError, match=re.escape(repr(text))):
        stich.parse_action(text)


def test_every_reason_has_a_class_named_after_it():
    reasons = [name.removeprefix("REASON_") for name in v1.Reason.keys()[1:]]
    found = {kind.__name__: kind.reason for kind in errors.Refused.__subclasses__()}
    assert found == {reason.title().replace("_", ""): reason for reason in reasons}
