import type { JSX } from "preact";
import { Suit } from "stich-client/web";
import { t } from "../words/index.js";

/** Drawn about the origin, 100 high. Fonts would turn them into emoji on some phones. */
const SHAPES: Partial<Record<Suit, string>> = {
  [Suit.CLUBS]:
    "M0-50a23 23 0 0 1 17 38.5a23 23 0 1 1-13 32q2 21 14 29.5h-36q12-8.5 14-29.5a23 23 0 1 1-13-32a23 23 0 0 1 17-38.5z",
  [Suit.SPADES]:
    "M0-50c12 22 44 37 44 62c0 24-30 29-40 9q2 21 14 29h-36q12-8 14-29c-10 20-40 15-40-9c0-25 32-40 44-62z",
  [Suit.HEARTS]: "M0 48c-12-24-46-44-46-71c0-29 39-34 46-2c7-32 46-27 46 2c0 27-34 47-46 71z",
  [Suit.DIAMONDS]: "M0-50q17 28 39 50q-22 22-39 50q-17-28-39-50q22-22 39-50z",
};

export function isRed(suit: Suit): boolean {
  return suit === Suit.HEARTS || suit === Suit.DIAMONDS;
}

interface PipProps {
  suit: Suit;
  x: number;
  y: number;
  size: number;
  isUpsideDown?: boolean;
}

export function Pip({ suit, x, y, size, isUpsideDown }: PipProps): JSX.Element {
  const scale = (isUpsideDown ? -size : size) / 100;
  return (
    <path d={SHAPES[suit]} transform={`translate(${x} ${y}) scale(${scale})`} fill="currentColor" />
  );
}

/** A suit's sign within a line of text. */
export function SuitSign({ suit }: { suit: Suit }): JSX.Element {
  return (
    <svg
      class={`sign ${isRed(suit) ? "red" : "black"}`}
      viewBox="-50 -50 100 100"
      role="img"
      aria-label={t.suits[suit]}
    >
      <path d={SHAPES[suit]} fill="currentColor" />
    </svg>
  );
}
