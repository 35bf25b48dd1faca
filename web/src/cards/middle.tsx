/** What lies in the middle of a table, live or replayed: a trick, or the solitaire's rows. */

import type { JSX } from "preact";
import {
  type Card,
  type Play,
  Rank,
  type Row,
  type Seat,
  Suit,
  formatCard,
} from "stich-client/web";
import { cardName, seatName, t } from "../words/index.js";
import { Face, rankLabel } from "./face.js";
import { SuitSign } from "./suits.js";

const PLACES = ["near", "left", "far", "right"] as const;
export type Place = (typeof PLACES)[number];

export function placeOf(seat: Seat, near: Seat): Place {
  return PLACES[(seat - near + 4) % 4] ?? "near";
}

interface TrickProps {
  plays: Play[];
  near: Seat;
  /** The card that has won, or the one to beat. */
  top: Card | undefined;
  /** Where a finished trick goes, and when. */
  leaves?: { to: Place | "away"; afterMs: number };
  isSmall?: boolean;
}

export function Trick({ plays, near, top, leaves, isSmall }: TrickProps): JSX.Element {
  return (
    <div
      class={`trick ${leaves ? `finished to-${leaves.to}` : ""}`}
      style={{ "--hold": `${leaves?.afterMs ?? 0}ms` }}
    >
      <ol aria-label={t.table.trick}>
        {plays.map(({ seat, card }) => {
          if (!card) return null;
          const isTop = top && formatCard(top) === formatCard(card);
          return (
            <li key={formatCard(card)} class={`from-${placeOf(seat, near)} ${isTop ? "top" : ""}`}>
              <span class="unseen">{seatName(seat)}: </span>
              <Face card={card} isSmall={isSmall} />
            </li>
          );
        })}
      </ol>
    </div>
  );
}

/** Black and red in turn. */
const SUITS = [Suit.CLUBS, Suit.HEARTS, Suit.SPADES, Suit.DIAMONDS];
const RANKS: Rank[] = Array.from({ length: 13 }, (_, index) => index + 2);

/** Where there is little room, the styles leave only each row's ends. */
export function Rows({ rows, laid }: { rows: Row[]; laid?: Card }): JSX.Element {
  return (
    <div class="rows">
      {SUITS.map((suit) => {
        const row = rows.find((it) => it.suit === suit);
        const place = (rank: Rank) => {
          if (row && row.low <= rank && rank <= row.high) {
            const isNew = laid?.suit === suit && laid.rank === rank;
            const isEnd = rank === row.low || rank === row.high;
            return (
              <span key={rank} class={`${isNew ? "laid" : ""} ${isEnd ? "end" : ""}`}>
                <Face card={{ suit, rank }} isSmall />
              </span>
            );
          }
          if (!openEnds(row).includes(rank)) return <i key={rank} />;
          return (
            <i key={rank} class={`open ${row ? "" : "end"}`}>
              {rankLabel(rank)}
              <SuitSign suit={suit} />
            </i>
          );
        };
        return (
          <div key={suit} role="img" aria-label={describe(suit, row)}>
            {RANKS.map(place)}
          </div>
        );
      })}
    </div>
  );
}

/** Only a hint for the eye: what may be laid is up to the legal moves. */
function openEnds(row: Row | undefined): Rank[] {
  if (!row) return [Rank.NINE];
  return row.low === Rank.NINE ? [Rank.EIGHT] : [row.low - 1, row.high + 1];
}

function describe(suit: Suit, row: Row | undefined): string {
  if (!row) return t.table.noRow(t.suits[suit] ?? "");
  return t.table.row(cardName({ suit, rank: row.low }), cardName({ suit, rank: row.high }));
}
