/**
 * The hashes and signatures of a match. They are plain JavaScript, because browsers withhold
 * `crypto.subtle` and `crypto.randomUUID` from pages on plain HTTP.
 */

import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, equalBytes } from "@noble/curves/utils.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, isBytes, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type { SeatAction } from "./gen/stich/v1/action_pb.js";
import type { Seat } from "./gen/stich/v1/cards_pb.js";
import type { Receipt } from "./gen/stich/v1/record_pb.js";
import { formatAction, seatLetter } from "./text.js";

export { equalBytes };

export function hash(
  label: "event" | "secret" | "cut" | "deal",
  ...parts: Uint8Array[]
): Uint8Array {
  return sha256(concatBytes(utf8ToBytes(`stich.v1 ${label}`), ...parts));
}

/** A player's own secret Ed25519 key, for `join` in any number of matches. */
export function newSigningKey(): Uint8Array {
  return randomBytes(32);
}

/** What a seat is reserved for, and an audit knows the player by. */
export function publicKeyOf(signingKey: Uint8Array): Uint8Array {
  if (!isBytes(signingKey) || signingKey.length !== 32) {
    throw new TypeError("A signing key is 32 bytes, as a Uint8Array.");
  }
  return ed25519.getPublicKey(signingKey);
}

/** A version 4 UUID. */
export function newRequestId(): string {
  const hex = bytesToHex(randomBytes(16));
  const variant = "89ab".charAt(parseInt(hex.charAt(16), 16) % 4);
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})/, `$1-$2-4$3-${variant}$4-`);
}

export function receiptText(receipt: Receipt): Uint8Array {
  return lines("stich.v1 receipt", receipt.matchId, receipt.sequence, bytesToHex(receipt.hash));
}

/** `seen` is the hash of event `after`. */
export function actionText(
  matchId: string,
  seat: Seat,
  after: number,
  seen: Uint8Array,
  action: SeatAction,
): Uint8Array {
  const text = formatAction(action);
  return lines("stich.v1 action", matchId, seatLetter(seat), after, bytesToHex(seen), text);
}

function lines(...parts: (string | number)[]): Uint8Array {
  return utf8ToBytes(parts.join("\n") + "\n");
}

export type Verify = (text: Uint8Array, signature: Uint8Array) => boolean;

/**
 * Checks signatures by `key`, which is refused if it is not canonical or has small order.
 *
 * `ed25519.verify` multiplies by the cofactor, and so accepts signatures that an audit refuses. A
 * server could then hand out receipts that prove nothing. This is the audit's equation.
 */
export function verifier(key: Uint8Array): Verify | undefined {
  const { Point } = ed25519;
  const order = Point.Fn.ORDER;
  let point;
  try {
    point = Point.fromBytes(key, false);
  } catch {
    return undefined;
  }
  if (point.isSmallOrder()) return undefined;
  // A table of multiples pays for itself after a few receipts.
  point.precompute(4);
  return (text, signature) => {
    const r = signature.subarray(0, 32);
    const s = bytesToNumberLE(signature.subarray(32));
    if (signature.length !== 64 || s >= order) return false;
    const k = bytesToNumberLE(sha512(concatBytes(r, key, text))) % order;
    const expected = Point.BASE.multiplyUnsafe(s).subtract(point.multiplyUnsafe(k));
    return !expected.isSmallOrder() && equalBytes(expected.toBytes(), r);
  };
}
