/** Follows the seats, the cuts and the secrets through a log, and checks each deal against them. */

import { equalBytes, hash } from "./crypto.js";
import { dealOf } from "./deal.js";
import { type Card, Seat } from "./gen/stich/v1/cards_pb.js";
import type {
  MatchCreated,
  MatchEvent,
  Outcome,
  PlayerJoined,
  RoundEnded,
  SeatActed,
} from "./gen/stich/v1/event_pb.js";
import type { MatchResult } from "./gen/stich/v1/match_pb.js";
import { SEATS, formatCard, seatName } from "./text.js";

/** Something that no honest server does. */
export class Finding extends Error {}

export function ensure(condition: unknown, finding: string): asserts condition {
  if (!condition) throw new Finding(finding);
}

interface Occupant {
  cutHash: Uint8Array;
  entropy?: Uint8Array;
}

export class Fairness {
  /** The event that took the last free seat. From then on, the seats are fixed. */
  filledAt: number | undefined;
  result: MatchResult | undefined;
  /** How many shuffled deals have been computed again. */
  dealsChecked = 0;
  readonly #seats = new Map<Seat, Occupant>();
  #secretBefore: Uint8Array;
  #round = 0;
  #roundsEnded = 0;
  #dealer = Seat.UNSPECIFIED;

  constructor(readonly created: MatchCreated) {
    this.#secretBefore = created.commitment;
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
  apply({ sequence, cause, outcomes }: MatchEvent): void {
    ensure(!this.result, "the log goes on after the match's end");
    ensure(cause.case !== "created", "the match is created a second time");
    if (cause.case === "joined") this.#join(cause.value, sequence);
    if (cause.case === "acted") this.#act(cause.value);
    for (const outcome of outcomes) this.#follow(outcome);
  }

  #join({ player, cutHash }: PlayerJoined, sequence: number): void {
    ensure(player && SEATS.includes(player.seat), "a player joins without a seat");
    ensure(!this.#seats.has(player.seat), `${seatName(player.seat)}'s seat is given away twice`);
    this.#seats.set(player.seat, { cutHash });
    if (this.#seats.size === 4) this.filledAt = sequence;
  }

  #act({ seat, action }: SeatActed): void {
    const occupant = this.#seats.get(seat);
    ensure(occupant, `${seatName(seat)} acts, but nobody sits there`);
    if (action?.kind.case === "leave" && this.filledAt === undefined) this.#seats.delete(seat);
    if (action?.kind.case === "cut") {
      const { entropy } = action.kind.value;
      ensure(this.cutsDue.includes(seat), `${seatName(seat)} cuts when no cut is due`);
      ensure(
        entropy.length === 32 && equalBytes(hash("cut", entropy), occupant.cutHash),
        `${seatName(seat)}'s cut is not the one that it joined with`,
      );
      occupant.entropy = entropy;
    }
  }

  #follow({ kind }: Outcome): void {
    if (kind.case === "roundStarted") {
      const isReady = this.filledAt !== undefined && this.cutsDue.length === 0;
      ensure(isReady, "the cards are dealt before all have joined and cut");
      const isNext = this.#roundsEnded === this.#round && kind.value.round === this.#round + 1;
      ensure(isNext, `round ${kind.value.round} starts out of order`);
      this.#round += 1;
      this.#dealer = kind.value.dealer;
    }
    if (kind.case === "roundEnded") this.#open(kind.value);
    if (kind.case === "matchEnded") {
      ensure(this.#roundsEnded === this.#round, `round ${this.#round}'s secret is withheld`);
      this.result = kind.value;
    }
  }

  #open({ round, secret, deal }: RoundEnded): void {
    ensure(round === this.#round && round > this.#roundsEnded, `round ${round} ends out of order`);
    ensure(
      secret.length === 32 && equalBytes(hash("secret", secret), this.#secretBefore),
      `round ${round}'s secret is not the one that the server committed to`,
    );
    this.#secretBefore = secret;
    this.#roundsEnded = round;

    const { settings, rulesVersion } = this.created;
    // Open deals are not shuffled, and a later version may deal in another way.
    if (!settings?.game.case || rulesVersion > 1 || round <= settings.openDeals.length) return;
    ensure(this.#dealer === SEATS[(round - 1) % 4], `round ${round} has the wrong dealer`);
    const cuts = SEATS.map((seat) => this.#seats.get(seat)?.entropy ?? new Uint8Array(32));
    const expected = dealOf(settings.game.case, hash("deal", secret, ...cuts), this.#dealer);
    ensure(
      asText(expected) === asText(deal?.hands.map((hand) => hand.cards) ?? []),
      `round ${round}'s deal is not the one that the secret and the cuts give`,
    );
    this.dealsChecked += 1;
  }
}

function asText(hands: Card[][]): string {
  return hands.map((hand) => hand.map((card) => formatCard(card)).join(" ")).join("\n");
}
