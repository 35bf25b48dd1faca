/**
 * Turns updates into pictures to show one after another. A view has no finished trick in it, and
 * may be several moves on from the last, so the steps between are drawn from the events.
 */

import { clone, create } from "@bufbuild/protobuf";
import {
  type Card,
  type MatchEvent,
  PlaySchema,
  type RoundEnded,
  RowSchema,
  Contract,
  type Seat,
  type Trick,
  type View,
  ViewSchema,
  formatCard,
} from "stich-client/web";

export interface Frame {
  view: View;
  /** The event that this frame is the first to show. */
  event?: MatchEvent;
  /** The trick on the table is finished, and goes to this seat or out of the game. */
  finished?: { trick: Trick; how: "trickWon" | "trickTaken" | "trickCleared" };
  roundEnded?: RoundEnded;
  /** How long it stays at least, at the calm pace. */
  holdMs: number;
}

const MOVE_MS = 450;
const TRICK_MS = 1700;
const ROUND_MS = 3500;

export function framesOf(before: View | undefined, view: View, events: MatchEvent[]): Frame[] {
  if (!before) return [{ view, holdMs: 0 }];
  if (before.round === 0) return [{ view, event: events.at(-1), holdMs: 0 }];
  const frames: Frame[] = [];
  let shown = before;
  for (const event of events) {
    const steps = stepsOf(shown, event);
    frames.push(...steps);
    // The next round's hand is in no event.
    if (steps.some((step) => step.roundEnded)) break;
    shown = steps.at(-1)?.view ?? shown;
  }
  const last = frames.at(-1);
  const isReplaced = last?.view.sequence === view.sequence && !last.roundEnded;
  return isReplaced
    ? [...frames.slice(0, -1), { ...last, view }]
    : [...frames, { view, holdMs: 0 }];
}

function stepsOf(before: View, event: MatchEvent): Frame[] {
  const view = clone(ViewSchema, before);
  Object.assign(view, { sequence: event.sequence, turn: event.turn, turnDeadline: undefined });
  view.legalMoves = [];
  if (view.guide) Object.assign(view.guide, { prompt: "", falsePassWarning: "" });
  const acted = event.cause.case === "acted" ? event.cause.value : undefined;
  if (acted?.action?.kind.case === "playCard") lay(view, acted.seat, acted.action.kind.value);

  const first: Frame = { view, event, holdMs: MOVE_MS };
  const steps = [first];
  let after = view;
  for (const { kind } of event.outcomes) {
    if (kind.case === "trickWon" || kind.case === "trickTaken" || kind.case === "trickCleared") {
      Object.assign(first, { finished: { trick: kind.value, how: kind.case }, holdMs: TRICK_MS });
      after = swept(view, kind.value, kind.case === "trickTaken");
      steps.push({ view: after, holdMs: 0 });
    }
    if (kind.case === "roundEnded") {
      const holdMs = kind.value.scores.length > 0 ? ROUND_MS : MOVE_MS;
      steps.push({ view: after, roundEnded: kind.value, holdMs });
    }
  }
  return steps;
}

function lay({ hands, table, guide }: View, seat: Seat, card: Card): void {
  const without = (cards: Card[]) => cards.filter((it) => formatCard(it) !== formatCard(card));
  for (const hand of hands.filter((it) => it.seat === seat)) {
    hand.cards = without(hand.cards);
    hand.cardCount -= 1;
  }
  if (guide) guide.hand = without(guide.hand);
  if (table.case !== "hardenberg" || table.value.contract !== Contract.SOLITAIRE) {
    table.value?.trick.push(create(PlaySchema, { seat, card }));
    return;
  }
  const { suit, rank } = card;
  const row = table.value.rows.find((it) => it.suit === suit);
  if (row) Object.assign(row, { low: Math.min(row.low, rank), high: Math.max(row.high, rank) });
  else table.value.rows.push(create(RowSchema, { suit, low: rank, high: rank }));
}

function swept(before: View, trick: Trick, isTaken: boolean): View {
  const view = clone(ViewSchema, before);
  view.lastTrick = trick;
  if (view.table.value) view.table.value.trick = [];
  const hand = view.hands.find((it) => it.seat === trick.seat);
  if (hand && isTaken) {
    const cards = trick.plays.flatMap((it) => it.card ?? []);
    if (hand.cards.length > 0) hand.cards.push(...cards);
    if (trick.seat === view.viewer) view.guide?.hand.push(...cards);
    hand.cardCount += trick.plays.length;
  }
  const scores = view.table.case === "hardenberg" ? view.table.value.roundScores : [];
  for (const score of scores) if (score.seat === trick.seat) score.points += trick.points;
  return view;
}
