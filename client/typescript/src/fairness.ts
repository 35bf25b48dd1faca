/** Follows the seats, their actions and their cuts through a log. */

import { actionText, equalBytes, hash } from "./crypto.js";
import { ensure } from "./finding.js";
import type { SeatAction } from "./gen/stich/v1/action_pb.js";
import { Seat } from "./gen/stich/v1/cards_pb.js";
import {
  Actor,
  type MatchCreated,
  type MatchEvent,
  type Outcome,
  type PlayerJoined,
  type PlayerRemoved,
  type SeatActed,
} from "./gen/stich/v1/event_pb.js";
import type { MatchResult, Player } from "./gen/stich/v1/match_pb.js";
import { type Marks, Occupant, isMove, respects } from "./occupant.js";
import { Rounds } from "./rounds.js";
import { SEATS, seatName } from "./text.js";

/** What the signatures are checked against. */
export interface History {
  hashOf(sequence: number): Uint8Array | undefined;
  /** The signatures up to this event were checked before a restart, and a receipt pins them. */
  checkedUpTo: number;
}

export class Fairness {
  /** The event that took the last free seat. From then on, the seats are fixed. */
  filledAt: number | undefined;
  result: MatchResult | undefined;
  readonly rounds: Rounds;
  readonly #seats = new Map<Seat, Occupant>();
  readonly #marks: Marks = { barrier: 0, lastMove: 0 };
  #turn = Seat.UNSPECIFIED;

  constructor(
    private readonly created: MatchCreated,
    private readonly history: History,
  ) {
    this.rounds = new Rounds(created);
  }

  /** North first. */
  get players(): Player[] {
    return SEATS.flatMap((seat) => this.#seats.get(seat)?.player ?? []);
  }

  get cutsDue(): Seat[] {
    if (this.filledAt === undefined || this.result) return [];
    return SEATS.filter((seat) => {
      const occupant = this.#seats.get(seat);
      return occupant?.cutHash.length && !occupant.entropy;
    });
  }

  hasCut(seat: Seat): boolean {
    return this.#seats.get(seat)?.entropy !== undefined;
  }

  /** Takes any event but the first. */
  apply({ sequence, cause, outcomes, turn }: MatchEvent): void {
    ensure(!this.result, "the log goes on after the match's end");
    ensure(cause.case !== "created", "the match is created a second time");
    if (cause.case === "joined") this.#join(cause.value, sequence);
    if (cause.case === "acted") this.#act(cause.value, sequence);
    if (cause.case === "removed") this.#remove(cause.value, sequence);
    for (const outcome of outcomes) this.#follow(outcome, sequence);
    this.#turn = turn;
  }

  #join({ player, cutHash }: PlayerJoined, sequence: number): void {
    ensure(player && SEATS.includes(player.seat), "a player joins without a seat");
    ensure(!this.#seats.has(player.seat), `${seatName(player.seat)}'s seat is given away twice`);
    ensure(
      this.created.settings?.reservations.every((it) => respects(player, it)) ?? true,
      `event ${sequence} breaks a reservation`,
    );
    this.#seats.set(player.seat, new Occupant(player, cutHash, sequence));
    if (this.#seats.size === 4) this.filledAt = this.#marks.barrier = sequence;
  }

  #remove({ seat, joinSequence }: PlayerRemoved, sequence: number): void {
    this.#ensureVersion2(sequence);
    ensure(this.filledAt === undefined, `event ${sequence} removes a player from a full table`);
    ensure(
      this.#seats.get(seat)?.joinedAt === joinSequence,
      `event ${sequence} removes a player who does not sit there`,
    );
    this.#seats.delete(seat);
  }

  #callClock(caller: Seat, seat: Seat, sequence: number): void {
    this.#ensureVersion2(sequence);
    const called = this.#seats.get(seat);
    ensure(
      called && seat === this.#turn && seat !== caller,
      `event ${sequence} calls the clock on a seat that is not another's on turn`,
    );
    called.isCalled = true;
  }

  #ensureVersion2(sequence: number): void {
    ensure(this.created.rulesVersion >= 2, `event ${sequence} is not of rules version 1`);
  }

  #act(acted: SeatActed, sequence: number): void {
    const { seat, actor, action } = acted;
    const occupant = this.#seats.get(seat);
    ensure(occupant, `${seatName(seat)} acts, but nobody sits there`);
    ensure(action, `event ${sequence} lacks its action`);
    const hasClock = this.created.settings?.turnLimit !== undefined;
    occupant.checkActor(actor, action, hasClock, sequence);
    if (actor === Actor.PLAYER && occupant.mustSign) {
      this.#checkSignature(occupant, acted, action, sequence);
    }
    this.rounds.noteAction(seat, action);
    occupant.note(actor, action, sequence);
    if (isMove(action)) this.#marks.lastMove = sequence;
    if (action.kind.case === "callClock") this.#callClock(seat, action.kind.value.seat, sequence);
    if (action.kind.case === "comeBack") this.#ensureVersion2(sequence);
    if (action.kind.case === "leave" && this.filledAt === undefined) this.#seats.delete(seat);
    if (action.kind.case === "cut") {
      const { entropy } = action.kind.value;
      ensure(this.cutsDue.includes(seat), `${seatName(seat)} cuts when no cut is due`);
      ensure(
        entropy.length === 32 && equalBytes(hash("cut", entropy), occupant.cutHash),
        `${seatName(seat)}'s cut is not the one that it joined with`,
      );
      occupant.entropy = entropy;
    }
  }

  #checkSignature(
    occupant: Occupant,
    acted: SeatActed,
    action: SeatAction,
    sequence: number,
  ): void {
    const { seat, after, signature } = acted;
    const seen = this.history.hashOf(after);
    ensure(
      seen && after >= occupant.earliest(action, this.#marks),
      `event ${sequence} uses what ${seatName(seat)} signed for another moment`,
    );
    if (sequence <= this.history.checkedUpTo) return;
    ensure(
      occupant.hasSigned(actionText(this.created.matchId, seat, after, seen, action), signature),
      `${seatName(seat)}'s key did not sign event ${sequence}`,
    );
  }

  #follow(outcome: Outcome, sequence: number): void {
    const { kind } = outcome;
    if (kind.case === "roundStarted") {
      const isReady = this.filledAt !== undefined && this.cutsDue.length === 0;
      ensure(isReady, "the cards are dealt before all have joined and cut");
      this.#marks.barrier = sequence;
    }
    const cuts = SEATS.map((seat) => this.#seats.get(seat)?.entropy ?? new Uint8Array(32));
    this.rounds.follow(outcome, cuts);
    if (kind.case === "matchEnded") this.result = kind.value;
  }
}
