/** One player's stay in one seat, and whether what is done there may be done in that name. */

import { type Verify, equalBytes, verifier } from "./crypto.js";
import { ensure } from "./finding.js";
import type { SeatAction } from "./gen/stich/v1/action_pb.js";
import { Actor } from "./gen/stich/v1/event_pb.js";
import { Bot, type Player, type Reservation } from "./gen/stich/v1/match_pb.js";
import { seatName } from "./text.js";

/** The latest events that make an earlier `after` stale for all seats. */
export interface Marks {
  /** The table filled, or a round started. */
  barrier: number;
  lastMove: number;
}

export class Occupant {
  entropy: Uint8Array | undefined;
  actedAt = 0;
  /** The same without the clock's moves. */
  actedInPersonAt = 0;
  /** Someone has called the clock, and the player has not moved since. */
  isCalled = false;
  hasLeft = false;
  #verify: Verify | undefined;

  constructor(
    readonly player: Player,
    readonly cutHash: Uint8Array,
    readonly joinedAt: number,
  ) {}

  get mustSign(): boolean {
    return this.player.publicKey.length > 0;
  }

  checkActor(actor: Actor, action: SeatAction, hasClock: boolean, sequence: number): void {
    const who = seatName(this.player.seat);
    const isBots = this.hasLeft || (this.player.bot !== Bot.UNSPECIFIED && !this.mustSign);
    if (actor === Actor.PLAYER) {
      ensure(!isBots, `event ${sequence} has a player act for ${who}, where a bot plays`);
      return;
    }
    const isForBots = isMove(action) || action.kind.case === "challenge";
    ensure(
      actor === Actor.BOT
        ? isBots && isForBots
        : actor === Actor.CLOCK && (hasClock || this.isCalled) && isMove(action),
      `event ${sequence} does what only ${who}'s player may, who did not sign it`,
    );
  }

  /** The earliest event that the action may answer, so that no signature serves twice. */
  earliest(action: SeatAction, { barrier, lastMove }: Marks): number {
    const floor = Math.max(this.joinedAt, barrier);
    switch (action.kind.case) {
      case "cut":
      case "leave":
        return floor;
      case "comeBack":
        return Math.max(floor, this.actedInPersonAt);
      case "callClock":
        return Math.max(floor, this.actedInPersonAt, lastMove);
      default:
        return Math.max(floor, this.actedAt, isMove(action) ? lastMove : 0);
    }
  }

  note(actor: Actor, action: SeatAction, sequence: number): void {
    this.actedAt = sequence;
    if (action.kind.case === "leave") this.hasLeft = true;
    if (actor !== Actor.PLAYER) return;
    this.actedInPersonAt = sequence;
    if (isMove(action) || this.hasLeft) this.isCalled = false;
  }

  /** A weak key signs nothing. */
  hasSigned(text: Uint8Array, signature: Uint8Array): boolean {
    this.#verify ??= verifier(this.player.publicKey);
    return this.#verify?.(text, signature) ?? false;
  }
}

/** A person takes a reserved seat under its name and key, and nobody else takes those. */
export function respects(player: Player, { seat, name, publicKey }: Reservation): boolean {
  const [hasKey, isSameKey] = [publicKey.length > 0, equalBytes(player.publicKey, publicKey)];
  return player.seat === seat && player.bot === Bot.UNSPECIFIED
    ? player.name === name && (isSameKey || !hasKey)
    : player.name !== name && !(isSameKey && hasKey);
}

export function isMove({ kind }: SeatAction): boolean {
  return kind.case === "playCard" || kind.case === "passTurn" || kind.case === "takeTrick";
}
