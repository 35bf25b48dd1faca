"""One player's time in one seat, and whether what is done there may be done in that name."""

from dataclasses import dataclass

from stich import v1
from stich._require import require
from stich._text import seat_name

MOVES = ("play_card", "pass_turn", "take_trick")


@dataclass
class Stay:
    joined: v1.PlayerJoined
    joined_at: int
    acted_at: int = 0
    #: The same without the clock's moves.
    acted_in_person_at: int = 0
    entropy: bytes = b""
    #: Someone has called the clock, and the player has not moved since.
    is_called: bool = False
    has_left: bool = False
    #: Zero unless the host or the operator has freed the seat.
    removed_at: int = 0

    def check_actor(self, acted: v1.SeatActed, has_clock: bool, at: str) -> None:
        kind, who, player = (
            acted.action.WhichOneof("kind"),
            seat_name(acted.seat),
            self.joined.player,
        )
        is_bots = self.has_left or (player.bot and not player.public_key)
        if acted.actor == v1.ACTOR_PLAYER:
            require(not is_bots, f"{at} has a player act for {who}, where a bot plays")
            return
        may_act = {
            v1.ACTOR_BOT: is_bots and kind in (*MOVES, "challenge"),
            v1.ACTOR_CLOCK: (has_clock or self.is_called) and kind in MOVES,
        }
        problem = f"{at} does what only {who}'s player may, who did not sign it"
        require(may_act.get(acted.actor), problem)

    def earliest(self, action: v1.SeatAction, last_move: int) -> int:
        """The earliest event that the action may answer, so that no signature serves twice."""
        match action.WhichOneof("kind"):
            case "cut" | "leave":
                return self.joined_at
            case "come_back":
                return max(self.joined_at, self.acted_in_person_at)
            case "call_clock":
                return max(self.joined_at, self.acted_in_person_at, last_move)
            case kind:
                return max(self.joined_at, self.acted_at, last_move if kind in MOVES else 0)

    def note(self, acted: v1.SeatActed, sequence: int) -> None:
        kind, self.acted_at = acted.action.WhichOneof("kind"), sequence
        if acted.actor == v1.ACTOR_PLAYER:
            self.acted_in_person_at = sequence
            self.is_called &= kind not in (*MOVES, "leave")
        self.has_left |= kind == "leave"


def respects(player: v1.Player, reserved: v1.Reservation) -> bool:
    """A person takes a reserved seat under its name and key, and nobody else takes those."""
    has_key, is_same_key = bool(reserved.public_key), player.public_key == reserved.public_key
    if player.seat == reserved.seat and not player.bot:
        return player.name == reserved.name and (is_same_key or not has_key)
    return player.name != reserved.name and not (is_same_key and has_key)
