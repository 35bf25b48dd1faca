"""Holds each deal against the commitment, the cuts and the cards that were played."""

from collections.abc import Sequence

from stich import v1
from stich._crypto import deal_seed, secret_hash
from stich._deal import SEATS, Hands, cards_of, open_hands, shuffled_hands
from stich._require import require
from stich._text import format_card, seat_name


class Rounds:
    def __init__(self, created: v1.MatchCreated) -> None:
        self.settings = created.settings
        #: The latest round that has started.
        self.current = 0
        self._is_running = False
        self._secret_before = created.commitment
        self._trick: list[v1.Card] = []
        #: Who has played (False) or taken (True) which card in the running round.
        self._moves: list[tuple[int, bool, v1.Card]] = []

    def note_action(self, seat: int, action: v1.SeatAction) -> None:
        if action.HasField("play_card"):
            self._trick.append(action.play_card)
            self._moves.append((seat, False, action.play_card))
        elif action.HasField("take_trick"):
            self._moves += [(seat, True, card) for card in self._trick]
            self._trick = []

    def follow(self, outcome: v1.Outcome, cuts: Sequence[bytes], at: str) -> None:
        """`cuts` are North first, with zeros for a seat that did not cut."""
        match outcome.WhichOneof("kind"):
            case "round_started":
                self._start(outcome.round_started, at)
            case "trick_won" | "trick_cleared":
                self._trick = []
            case "round_ended":
                self._end(outcome.round_ended, cuts, at)
            case "match_ended":
                problem = f"{at} ends the match, but withholds round {self.current}'s secret"
                require(not self._is_running, problem)

    @property
    def _dealer(self) -> int:
        return SEATS[(self.current - 1) % 4]

    def _start(self, started: v1.RoundStarted, at: str) -> None:
        is_next = not self._is_running and started.round == self.current + 1
        require(is_next, f"{at} starts round {started.round} out of order")
        self.current, self._is_running = started.round, True
        require(started.dealer == self._dealer, f"{at} gives round {self.current} the wrong dealer")

    def _end(self, ended: v1.RoundEnded, cuts: Sequence[bytes], at: str) -> None:
        round, secret = ended.round, ended.secret
        require(self._is_running and round == self.current, f"{at} ends round {round} out of order")
        require(
            len(secret) == 32 and secret_hash(secret) == self._secret_before,
            f"{at} reveals another secret for round {round} than was committed to",
        )
        if round <= len(self.settings.open_deals):
            hands = open_hands(self.settings.open_deals[round - 1])
        else:
            game = str(self.settings.WhichOneof("game"))
            hands = shuffled_hands(game, deal_seed(secret, cuts), self._dealer)
        require(
            [(hand.seat, cards_of(hand)) for hand in ended.deal.hands] == list(hands.items()),
            f"{at} reveals a deal for round {round} that is not the one that was due",
        )
        self._check_held(hands, at)
        self._secret_before, self._is_running, self._trick, self._moves = secret, False, [], []

    def _check_held(self, hands: Hands, at: str) -> None:
        """Without this, a server could play with any cards, and reveal the fair deal afterwards."""
        for seat, is_taken, card in self._moves:
            hand, it = hands[seat], (card.suit, card.rank)
            if is_taken:
                hand.append(it)
                continue
            play = f"{seat_name(seat)} played {format_card(card)}"
            require(it in hand, f"{at} reveals that {play} without holding it")
            hand.remove(it)
