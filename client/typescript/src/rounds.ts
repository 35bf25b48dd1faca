/** Holds each deal against the commitment, the cuts and the cards that were played. */

import { equalBytes, hash } from "./crypto.js";
import { type Game, dealOf, openHands } from "./deal.js";
import { ensure } from "./finding.js";
import type { SeatAction } from "./gen/stich/v1/action_pb.js";
import { type Card, type Deal, Seat } from "./gen/stich/v1/cards_pb.js";
import type { MatchCreated, Outcome, RoundEnded, RoundStarted } from "./gen/stich/v1/event_pb.js";
import { SEATS, formatCard, seatName } from "./text.js";

export class Rounds {
  /** The latest round that has started. */
  current = 0;
  /** How many shuffled deals have been computed again. */
  dealsChecked = 0;
  readonly openDeals: Deal[];
  readonly #game: Game;
  #isRunning = false;
  #secretBefore: Uint8Array;
  #trick: Card[] = [];
  /** Those of the running round. They can be judged once its deal is revealed. */
  #moves: { seat: Seat; card: Card; isTaken: boolean }[] = [];

  constructor({ settings, commitment }: MatchCreated) {
    ensure(settings?.game.case, "the first event names no game");
    this.#game = settings.game.case;
    this.openDeals = settings.openDeals;
    this.#secretBefore = commitment;
  }

  noteAction(seat: Seat, { kind }: SeatAction): void {
    if (kind.case === "playCard") {
      this.#trick.push(kind.value);
      this.#moves.push({ seat, card: kind.value, isTaken: false });
    }
    if (kind.case === "takeTrick") {
      for (const card of this.#trick.splice(0)) this.#moves.push({ seat, card, isTaken: true });
    }
  }

  /** `cuts` are North first, with zeros for a seat that did not cut. */
  follow({ kind }: Outcome, cuts: Uint8Array[]): void {
    if (kind.case === "roundStarted") this.#start(kind.value);
    if (kind.case === "trickWon" || kind.case === "trickCleared") this.#trick = [];
    if (kind.case === "roundEnded") this.#end(kind.value, cuts);
    if (kind.case === "matchEnded") {
      ensure(!this.#isRunning, `round ${this.current}'s secret is withheld`);
    }
  }

  get #dealer(): Seat {
    return SEATS[(this.current - 1) % 4] ?? Seat.UNSPECIFIED;
  }

  #start({ round, dealer }: RoundStarted): void {
    ensure(!this.#isRunning && round === this.current + 1, `round ${round} starts out of order`);
    [this.current, this.#isRunning] = [round, true];
    ensure(dealer === this.#dealer, `round ${round} has the wrong dealer`);
  }

  #end({ round, secret, deal }: RoundEnded, cuts: Uint8Array[]): void {
    ensure(this.#isRunning && round === this.current, `round ${round} ends out of order`);
    ensure(
      secret.length === 32 && equalBytes(hash("secret", secret), this.#secretBefore),
      `round ${round}'s secret is not the one that the server committed to`,
    );
    const open = this.openDeals[round - 1];
    const hands = open
      ? openHands(open)
      : dealOf(this.#game, hash("deal", secret, ...cuts), this.#dealer);
    const due = SEATS.flatMap((seat, index) => heldBy(seat, hands[index] ?? []));
    const source = open ? "the settings" : "the secret and the cuts";
    ensure(
      deal?.hands.flatMap(({ seat, cards }) => heldBy(seat, cards)).join() === due.join(),
      `round ${round}'s deal is not the one that ${source} give`,
    );
    this.#checkHeld(new Set(due));
    [this.#secretBefore, this.#isRunning, this.#trick, this.#moves] = [secret, false, [], []];
    if (!open) this.dealsChecked += 1;
  }

  /** Without this, a server could play with any cards, and reveal the fair deal afterwards. */
  #checkHeld(held: Set<string>): void {
    for (const { seat, card, isTaken } of this.#moves) {
      if (isTaken) held.add(holding(seat, card));
      else {
        const play = `${seatName(seat)} played ${formatCard(card)} in round ${this.current}`;
        ensure(held.delete(holding(seat, card)), `${play} without holding it`);
      }
    }
  }
}

function holding(seat: Seat, { suit, rank }: Card): string {
  return `${seat} ${suit} ${rank}`;
}

function heldBy(seat: Seat, cards: Card[]): string[] {
  return cards.map((card) => holding(seat, card));
}
