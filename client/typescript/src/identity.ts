/** A player's key and cut, and the check that the log has the player's join as it was sent. */

import { create } from "@bufbuild/protobuf";
import { ed25519 } from "@noble/curves/ed25519.js";
import { actionText, equalBytes, hash, publicKeyOf } from "./crypto.js";
import { ensure } from "./finding.js";
import type { SeatAction } from "./gen/stich/v1/action_pb.js";
import type { MatchEvent, PlayerJoined } from "./gen/stich/v1/event_pb.js";
import { Bot } from "./gen/stich/v1/match_pb.js";
import { type JoinMatchRequest, JoinMatchRequestSchema } from "./gen/stich/v1/service_pb.js";
import type { Saved } from "./saved.js";

/** What a join makes public. */
export function commitments(saved: Saved): { publicKey: Uint8Array; cutHash: Uint8Array } {
  return { publicKey: publicKeyOf(saved.secretKey), cutHash: hash("cut", saved.entropy) };
}

export function joinRequest(saved: Saved): JoinMatchRequest {
  const { matchId, requestId, name, seat, honorific } = saved;
  const request = { matchId, requestId, name, seat, honorific, ...commitments(saved) };
  return create(JoinMatchRequestSchema, request);
}

export class Identity {
  joinedAt: number | undefined;
  /** Where the player lost the seat, by leaving or by a removal. */
  leftAt: number | undefined;
  removedAt: number | undefined;
  #name: string;
  readonly #publicKey: Uint8Array;
  readonly #cutHash: Uint8Array;

  constructor(private readonly saved: Saved) {
    ({ publicKey: this.#publicKey, cutHash: this.#cutHash } = commitments(saved));
    this.#name = saved.name;
  }

  sign(after: number, seen: Uint8Array, action: SeatAction): Uint8Array {
    const { matchId, seat, secretKey } = this.saved;
    return ed25519.sign(actionText(matchId, seat, after, seen, action), secretKey);
  }

  /** Checks the next event of the log. */
  inspect({ sequence, cause }: MatchEvent): void {
    if (cause.case === "created") {
      const { reservations = [] } = cause.value.settings ?? {};
      this.#name ||= reservations.find((it) => it.seat === this.saved.seat)?.name ?? "";
    }
    if (cause.case === "joined") this.#inspectJoin(cause.value, sequence);
    if (this.joinedAt === undefined || this.leftAt !== undefined) return;
    if (cause.case === "acted" && cause.value.seat === this.saved.seat) {
      if (cause.value.action?.kind.case === "leave") this.leftAt = sequence;
    }
    if (cause.case === "removed" && cause.value.joinSequence === this.joinedAt) {
      this.leftAt = this.removedAt = sequence;
    }
  }

  /** A key may serve several joins, and is public. The cut is this join's alone, until it shows. */
  #inspectJoin({ player, cutHash }: PlayerJoined, sequence: number): void {
    if (this.joinedAt !== undefined || !player) return;
    if (!equalBytes(player.publicKey, this.#publicKey)) return;
    if (!equalBytes(cutHash, this.#cutHash)) return;
    const { seat, honorific } = this.saved;
    ensure(
      player.seat === seat &&
        player.name === this.#name &&
        player.honorific === honorific &&
        player.bot === Bot.UNSPECIFIED,
      `event ${sequence} is not the join that this player sent`,
    );
    this.joinedAt = sequence;
  }
}
