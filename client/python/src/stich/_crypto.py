"""The hashes and signed texts of docs/record-format.md."""

import hashlib
import secrets
from collections.abc import Sequence

from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey

from stich import v1
from stich._text import format_action, seat_letter


def key_bytes(key: bytes | str, what: str) -> bytes:
    """A key that a program has given as bytes or hex."""
    try:
        key = bytes.fromhex(key) if isinstance(key, str) else key
    except ValueError:
        key = b""
    if not isinstance(key, bytes | bytearray) or len(key) != 32:
        raise ValueError(f"{what} is 32 bytes, or 64 hex digits")
    return bytes(key)


def new_signing_key() -> bytes:
    """A player's own secret Ed25519 key, for `Client.join` in any number of matches."""
    return secrets.token_bytes(32)


def public_key_of(signing_key: bytes | str) -> bytes:
    """What a seat is reserved for, and an audit knows the player by."""
    return bytes(SigningKey(key_bytes(signing_key, "signing_key")).verify_key)


def event_hash(encoded: bytes) -> bytes:
    return hashlib.sha256(b"stich.v1 event" + encoded).digest()


def cut_hash(entropy: bytes) -> bytes:
    return hashlib.sha256(b"stich.v1 cut" + entropy).digest()


def secret_hash(secret: bytes) -> bytes:
    return hashlib.sha256(b"stich.v1 secret" + secret).digest()


def deal_seed(secret: bytes, cuts: Sequence[bytes]) -> bytes:
    return hashlib.sha256(b"stich.v1 deal" + secret + b"".join(cuts)).digest()


def receipt_text(receipt: v1.Receipt) -> bytes:
    return _lines("stich.v1 receipt", receipt.match_id, receipt.sequence, receipt.hash.hex())


def action_text(match_id: str, seat: int, after: int, hash: bytes, action: v1.SeatAction) -> bytes:
    letter = seat_letter(seat)
    return _lines("stich.v1 action", match_id, letter, after, hash.hex(), format_action(action))


def is_signed(key: bytes, text: bytes, signature: bytes) -> bool:
    """Strictly: libsodium refuses small-order and non-canonical keys and signatures."""
    try:
        VerifyKey(key).verify(text, signature)
    except CryptoError:
        return False
    return True


def _lines(*lines: object) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
