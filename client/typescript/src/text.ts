/** Seats, cards and actions as text. An action's text is what a player signs. */

import { create, toJsonString } from "@bufbuild/protobuf";
import { bytesToHex } from "@noble/hashes/utils.js";
import { type SeatAction, SeatActionSchema } from "./gen/stich/v1/action_pb.js";
import { type Card, CardSchema, Seat } from "./gen/stich/v1/cards_pb.js";
import { type Receipt, ReceiptSchema } from "./gen/stich/v1/record_pb.js";

/** North first, clockwise. */
export const SEATS: readonly Seat[] = [Seat.NORTH, Seat.EAST, Seat.SOUTH, Seat.WEST];

const SEAT_NAMES = ["nobody", "North", "East", "South", "West"];
const SUITS = "CSHD";
const SYMBOLS = "♣♠♥♦";
const RANKS = "23456789TJQKA";
const WORDS = {
  pass: "passTurn",
  take: "takeTrick",
  "request-end": "requestEnd",
  "come-back": "comeBack",
  leave: "leave",
} as const;

/** `North`, `East`, `South` or `West`. */
export function seatName(seat: Seat): string {
  return SEAT_NAMES[seat] ?? "nobody";
}

export function seatLetter(seat: Seat): string {
  return SEATS.includes(seat) ? seatName(seat).charAt(0) : "?";
}

/** Reads a seat's name or letter, in any case. */
export function parseSeat(text: string): Seat {
  const word = text.trim().toUpperCase();
  const seat = SEATS.find((it) => word === seatLetter(it) || word === seatName(it).toUpperCase());
  if (seat === undefined) throw notA("a seat: N, E, S or W", text);
  return seat;
}

/** `7H` and `TS` or, with `symbols`, `♥7` and `♠10`. */
export function formatCard(card: Card, options: { symbols?: boolean } = {}): string {
  const rank = RANKS[card.rank - 2] ?? "?";
  return options.symbols
    ? (SYMBOLS[card.suit - 1] ?? "?") + rank.replace("T", "10")
    : rank + (SUITS[card.suit - 1] ?? "?");
}

/** Reads `7H`, `h7`, `10s` or `♠T`. */
export function parseCard(text: string): Card {
  const card = readCard(text);
  if (!card) throw notA("a card such as 7H or TS", text);
  return card;
}

function readCard(text: string): Card | undefined {
  const letters = text.trim().toUpperCase().replace("10", "T");
  const read = (rankAt: number, suitAt: number) => {
    const rank = RANKS.indexOf(letters.charAt(rankAt));
    const suit = (SUITS + SYMBOLS).indexOf(letters.charAt(suitAt));
    if (rank < 0 || suit < 0) return undefined;
    return create(CardSchema, { rank: rank + 2, suit: (suit % 4) + 1 });
  };
  return letters.length === 2 ? (read(0, 1) ?? read(1, 0)) : undefined;
}

/**
 * `7H`, `pass`, `take`, `challenge E`, `request-end`, `call-clock E`, `come-back`, `leave`, or `cut`
 * and the entropy in hex.
 */
export function formatAction({ kind }: SeatAction): string {
  switch (kind.case) {
    case "playCard":
      return formatCard(kind.value);
    case "challenge":
      return `challenge ${seatLetter(kind.value.seat)}`;
    case "callClock":
      return `call-clock ${seatLetter(kind.value.seat)}`;
    case "cut":
      return `cut ${bytesToHex(kind.value.entropy)}`;
    default:
      return Object.entries(WORDS).find(([, name]) => name === kind.case)?.[0] ?? "?";
  }
}

/** Reads what `formatAction` writes, in any case, except a cut: the library makes that itself. */
export function parseAction(text: string): SeatAction {
  const word = text.trim().toLowerCase();
  const plain = Object.entries(WORDS).find(([it]) => it === word)?.[1];
  if (plain) return create(SeatActionSchema, { kind: { case: plain, value: {} } });
  const [, verb, seat] = /^(challenge|call-clock)\s+(\S+)$/.exec(word) ?? [];
  if (seat) {
    const name = verb === "challenge" ? "challenge" : "callClock";
    return create(SeatActionSchema, { kind: { case: name, value: { seat: parseSeat(seat) } } });
  }
  const card = readCard(word);
  const others = "pass, take, challenge SEAT, request-end, call-clock SEAT, come-back or leave";
  if (!card) throw notA(`a card such as 7H, ${others}`, text);
  return create(SeatActionSchema, { kind: { case: "playCard", value: card } });
}

/** The text of a receipt file, as `stich-replay audit --receipt` reads it. */
export function formatReceipt(receipt: Receipt): string {
  return toJsonString(ReceiptSchema, receipt);
}

function notA(expected: string, text: string): SyntaxError {
  return new SyntaxError(`${JSON.stringify(text)} is not ${expected}`);
}
