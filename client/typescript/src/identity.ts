/** A player's key and cut, and the check that the log has the player's join as it was sent. */

import { ed25519 } from "@noble/curves/ed25519.js";
import { actionText, equalBytes, hash } from "./crypto.js";
import { ensure } from "./finding.js";
import type { SeatAction } from "./gen/stich/v1/action_pb.js";
import type { MatchEvent, PlayerJoined } from "./gen/stich/v1/event_pb.js";
import { Bot } from "./gen/stich/v1/match_pb.js";
import type { Saved } from "./saved.js";

/** What a join makes public. */
export function commitments(saved: Saved): { publicKey: Uint8Array; cutHash: Uint8Array } {
  return { publicKey: ed25519.getPublicKey(saved.secretKey), cutHash: hash("cut", saved.entropy) };
}

export class Identity {
  joinedAt: number | undefined;
  leftAt: number | undefined;
  readonly #publicKey: Uint8Array;
  readonly #cutHash: Uint8Array;

  constructor(private readonly saved: Saved) {
    ({ publicKey: this.#publicKey, cutHash: this.#cutHash } = commitments(saved));
  }

  sign(after: number, seen: Uint8Array, action: SeatAction): Uint8Array {
    const { matchId, seat, secretKey } = this.saved;
    return ed25519.sign(actionText(matchId, seat, after, seen, action), secretKey);
  }

  /** Checks the next event of the log. */
  inspect({ sequence, cause }: MatchEvent): void {
    if (cause.case === "joined") this.#inspectJoin(cause.value, sequence);
    const isSeated = this.joinedAt !== undefined && this.leftAt === undefined;
    if (cause.case === "acted" && cause.value.seat === this.saved.seat && isSeated) {
      if (cause.value.action?.kind.case === "leave") this.leftAt = sequence;
    }
    ensure(
      this.joinedAt !== undefined || sequence < this.saved.joinedBy,
      "the log does not have this player's join, with the key that was sent",
    );
  }

  #inspectJoin({ player, cutHash }: PlayerJoined, sequence: number): void {
    // Once a player has left, anyone may join with that key, though nobody can sign with it.
    if (this.joinedAt !== undefined || !player) return;
    if (!equalBytes(player.publicKey, this.#publicKey)) return;
    const { seat, name, honorific } = this.saved;
    ensure(
      player.seat === seat &&
        player.name === name &&
        player.honorific === honorific &&
        player.bot === Bot.UNSPECIFIED &&
        equalBytes(cutHash, this.#cutHash),
      `event ${sequence} is not the join that this player sent`,
    );
    this.joinedAt = sequence;
  }
}
