/** What lies in the middle of the table: a trick, or the solitaire's rows. */

import type { JSX } from "preact";
import { Rank, type Row, type Seat, type Suit, formatCard } from "stich-client/web";
import { Face, rankLabel } from "../cards/face.js";
import { SuitSign } from "../cards/suits.js";
import type { Frame } from "../state/frames.js";
import { cardName, count, nameAt, points, suitName } from "../words.js";
import { SUIT_ORDER } from "./order.js";
import type { Place } from "./table.js";

export function OpenTrick({
  frame,
  placeOf,
}: {
  frame: Frame;
  placeOf: (seat: Seat) => Place;
}): JSX.Element {
  const { view, finished, holdMs } = frame;
  const plays = view.table.value?.trick ?? [];
  const top = view.table.case === "bauernheinrich" ? plays.at(-1)?.seat : finished?.trick.seat;
  const leaves =
    finished && (finished.how === "trickCleared" ? "away" : placeOf(finished.trick.seat));
  return (
    <div
      class={`trick ${leaves ? `finished to-${leaves}` : ""}`}
      style={{ "--hold": `${holdMs}ms` }}
    >
      <ol aria-label="The trick">
        {plays.map(
          ({ seat, card }) =>
            card && (
              <li
                key={formatCard(card)}
                class={`from-${placeOf(seat)} ${seat === top ? "top" : ""}`}
              >
                <span class="unseen">{nameAt(view, seat)}: </span>
                <Face card={card} />
              </li>
            ),
        )}
      </ol>
      {finished && <p class="chip verdict">{verdict(frame, finished)}</p>}
    </div>
  );
}

function verdict({ view }: Frame, { trick, how }: NonNullable<Frame["finished"]>): string {
  const isMine = trick.seat === view.viewer;
  const who = (verb: string) => (isMine ? `You ${verb}` : `${nameAt(view, trick.seat)} ${verb}s`);
  if (how === "trickCleared") return `${who("complete")} it`;
  if (how === "trickTaken") return `${who("take")} ${count(trick.plays.length, "card")}`;
  return `${who("win")} it${trick.points ? `: ${points(trick.points)}` : ""}`;
}

const RANKS: Rank[] = Array.from({ length: 13 }, (_, index) => index + 2);

export function Rows({ rows, frame }: { rows: Row[]; frame: Frame }): JSX.Element {
  const cause = frame.event?.cause;
  const kind = cause?.case === "acted" ? cause.value.action?.kind : undefined;
  const laid = kind?.case === "playCard" ? kind.value : undefined;
  return (
    <div class="rows">
      {SUIT_ORDER.map((suit) => {
        const row = rows.find((it) => it.suit === suit);
        return (
          <div key={suit} role="img" aria-label={describe(suit, row)}>
            {RANKS.map((rank) =>
              row && row.low <= rank && rank <= row.high ? (
                <span key={rank} class={laid?.suit === suit && laid.rank === rank ? "laid" : ""}>
                  <Face card={{ suit, rank }} isSmall />
                </span>
              ) : (
                <i key={rank} class={openEnds(row).includes(rank) ? "open" : ""}>
                  {openEnds(row).includes(rank) && (
                    <>
                      {rankLabel(rank)}
                      <SuitSign suit={suit} />
                    </>
                  )}
                </i>
              ),
            )}
          </div>
        );
      })}
    </div>
  );
}

/** Only a hint for the eye: what may be laid is up to the view's legal moves. */
function openEnds(row: Row | undefined): Rank[] {
  if (!row) return [Rank.NINE];
  return row.low === Rank.NINE ? [Rank.EIGHT] : [row.low - 1, row.high + 1];
}

function describe(suit: Suit, row: Row | undefined): string {
  if (!row) return `The row of ${suitName(suit)} is not started`;
  return `Row from the ${cardName({ suit, rank: row.low })} to the ${cardName({ suit, rank: row.high })}`;
}
