import type { JSX } from "preact";
import { type Card, Rank, type Suit } from "stich-client/web";
import { cardName, t } from "../words/index.js";
import { Court } from "./court.js";
import { Pip, isRed } from "./suits.js";

/** Where the pips stand: the heights of those in the side columns, and of those in the middle. */
const PIPS: Record<number, [sides: number[], middle: number[]]> = {
  2: [[], [58, 222]],
  3: [[], [58, 140, 222]],
  4: [[58, 222], []],
  5: [[58, 222], [140]],
  6: [[58, 140, 222], []],
  7: [[58, 140, 222], [99]],
  8: [
    [58, 140, 222],
    [99, 181],
  ],
  9: [[58, 113, 167, 222], [140]],
  10: [
    [58, 113, 167, 222],
    [85, 195],
  ],
};

export function rankLabel(rank: Rank): string {
  return t.courtLetters[rank - 11] ?? String(rank);
}

interface Props {
  card: Pick<Card, "rank" | "suit">;
  /** Only a large rank and suit, for where a whole face would be too small to read. */
  isSmall?: boolean;
}

export function Face({ card, isSmall }: Props): JSX.Element {
  const { rank, suit } = card;
  const isTen = rank === Rank.TEN;
  const corner = (
    <>
      <text
        x="25"
        y="50"
        font-size="48"
        textLength={isTen ? 42 : undefined}
        lengthAdjust="spacingAndGlyphs"
      >
        {rankLabel(rank)}
      </text>
      <Pip suit={suit} x={25} y={78} size={33} />
    </>
  );
  return (
    <svg
      class={`card ${isRed(suit) ? "red" : "black"}`}
      viewBox="0 0 200 280"
      role="img"
      aria-label={cardName(card)}
    >
      {isSmall ? (
        <>
          <text x="100" y="128" font-size="136">
            {rankLabel(rank)}
          </text>
          <Pip suit={suit} x={100} y={205} size={104} />
        </>
      ) : (
        <>
          <Middle rank={rank} suit={suit} />
          {corner}
          <g transform="rotate(180 100 140)">{corner}</g>
        </>
      )}
    </svg>
  );
}

function Middle({ rank, suit }: { rank: Rank; suit: Suit }): JSX.Element {
  if (rank === Rank.ACE) return <Pip suit={suit} x={100} y={140} size={92} />;
  const layout = PIPS[rank];
  if (!layout) return <Court rank={rank} suit={suit} />;
  const column = (x: number, heights: number[]) =>
    heights.map((y) => (
      <Pip
        key={y}
        suit={suit}
        x={x}
        y={y}
        size={rank > Rank.EIGHT ? 34 : 38}
        isUpsideDown={y > 140}
      />
    ));
  return (
    <>
      {column(69, layout[0])}
      {column(100, layout[1])}
      {column(131, layout[0])}
    </>
  );
}
