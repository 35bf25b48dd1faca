"""What can go wrong: `StichError`, and below `Refused` a class for each reason of the API."""

from collections.abc import Sequence

from google.protobuf import json_format

from stich import v1


class StichError(Exception):
    """The base of this package's errors."""


class Unreachable(StichError):
    """No answer came within the client's patience. The request may have taken effect."""


class SeatFileError(StichError):
    """The seat's file cannot be read or written, or holds another seat."""


class Contradiction(StichError):
    """The server has contradicted itself. Printed, this error shows the receipts.

    Attributes:
        problem: What is wrong, in a sentence.
        receipts: Those that the client held, then the one that came with the contradiction.
        events: The encoded events that the client had accepted, from the first.
        offered: The encoded events that came with the contradiction.
    """

    def __init__(
        self,
        problem: str,
        receipts: Sequence[v1.Receipt] = (),
        events: Sequence[bytes] = (),
        offered: Sequence[bytes] = (),
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.receipts = tuple(receipts)
        self.events = tuple(events)
        self.offered = tuple(offered)

    def __str__(self) -> str:
        receipts = (json_format.MessageToJson(it, indent=None) for it in self.receipts)
        lines = [f"the server contradicts itself: {self.problem}"]
        return "\n".join(lines + [f"receipt: {it}" for it in receipts])


class Refused(StichError):
    """The server said no. A reason that is newer than this package is raised as this class.

    Attributes:
        reason: As in reason.proto, without its prefix: `"STALE"`.
        field: The field at fault, in a malformed request.
        retry_delay: The seconds to wait, where waiting helps.
        localized_message: The refusal in words for a player, where the client has a `language`.
    """

    reason: str = ""
    field: str | None = None
    retry_delay: float | None = None
    localized_message: str | None = None


class Malformed(Refused):
    """The request is ill-formed; `field` says where."""

    reason = "MALFORMED"


class TokenMissing(Refused):
    """The call needs a token."""

    reason = "TOKEN_MISSING"


class TokenInvalid(Refused):
    """The token is not this server's, or is for another match."""

    reason = "TOKEN_INVALID"


class SignatureInvalid(Refused):
    """The action's signature is missing or wrong."""

    reason = "SIGNATURE_INVALID"


class NotAllowed(Refused):
    """The token is good, but not for this; or the player has been removed from the table."""

    reason = "NOT_ALLOWED"


class MatchNotFound(Refused):
    """The server has no such match."""

    reason = "MATCH_NOT_FOUND"


class MatchDeleted(Refused):
    """The operator has deleted the match."""

    reason = "MATCH_DELETED"


class RequestIdReused(Refused):
    """The request id was first sent with another request."""

    reason = "REQUEST_ID_REUSED"


class Stale(Refused):
    """The match has moved on: decide again from the next view."""

    reason = "STALE"


class SequenceAhead(Refused):
    """The match has no event with that sequence."""

    reason = "SEQUENCE_AHEAD"


class SeatTaken(Refused):
    """The seat is taken, or all are."""

    reason = "SEAT_TAKEN"


class MatchNotStarted(Refused):
    """The cards are not dealt yet."""

    reason = "MATCH_NOT_STARTED"


class MatchNotOver(Refused):
    """The match to follow, or to delete, is still running."""

    reason = "MATCH_NOT_OVER"


class MatchOver(Refused):
    """The match has ended."""

    reason = "MATCH_OVER"


class ActionNotAvailable(Refused):
    """This kind of action is not open to the seat now."""

    reason = "ACTION_NOT_AVAILABLE"


class NotYourTurn(Refused):
    """Another seat is on turn."""

    reason = "NOT_YOUR_TURN"


class CardNotHeld(Refused):
    """The card is not in the hand."""

    reason = "CARD_NOT_HELD"


class MustFollowSuit(Refused):
    """The seat can follow what was led."""

    reason = "MUST_FOLLOW_SUIT"


class CardDoesNotFit(Refused):
    """The card continues no row of the solitaire."""

    reason = "CARD_DOES_NOT_FIT"


class CardDoesNotBeat(Refused):
    """The card does not beat the top card of the trick."""

    reason = "CARD_DOES_NOT_BEAT"


class MustPlay(Refused):
    """A card fits, and the house rules refuse a false pass."""

    reason = "MUST_PLAY"


class AlreadySeated(Refused):
    """Another seat has that name or key, has it reserved, or has a name that looks like it."""

    reason = "ALREADY_SEATED"


class CutDoesNotFit(Refused):
    """The entropy is not what the seat joined with."""

    reason = "CUT_DOES_NOT_FIT"


class VersionUnknown(Refused):
    """The match is under other rules than the server has, or than this package can check."""

    reason = "VERSION_UNKNOWN"


class LimitReached(Refused):
    """A limit that waiting does not lift, or did not within the client's patience."""

    reason = "LIMIT_REACHED"


class ShuttingDown(Refused):
    """The server kept saying that it is stopping. The outcome is unknown."""

    reason = "SHUTTING_DOWN"


class StoreUnavailable(Refused):
    """The server's store stayed out of order. The outcome is unknown."""

    reason = "STORE_UNAVAILABLE"


class LogDamaged(Refused):
    """The stored log fails its check, and is not served."""

    reason = "LOG_DAMAGED"


class NotSupported(Refused):
    """The server has no such call, or no such compression."""

    reason = "NOT_SUPPORTED"
