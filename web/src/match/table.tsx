/** The felt: the round's aim, the four seats, what lies in the middle, and the player's hand. */

import type { JSX } from "preact";
import { Contract, type RoundEnded, SEATS, Seat } from "stich-client/web";
import { Rows, Trick, placeOf } from "../cards/middle.js";
import type { Frame } from "../state/frames.js";
import type { Live } from "../state/use-match.js";
import { nameAt, points, t } from "../words/index.js";
import { Hand } from "./hand.js";
import { News } from "./news.js";
import { caughtIn } from "./notices.js";
import type { Props } from "./player.js";
import { Opponent } from "./seat.js";

export function Table({ live, player }: Props): JSX.Element {
  const { view, roundEnded } = live.frame;
  const near = view.viewer || (live.session?.seat ?? Seat.SOUTH);
  const others = [...SEATS.slice(near), ...SEATS.slice(0, near - 1)];
  return (
    <section class="table felt" aria-label={t.table.table}>
      <div class="aim" aria-live="polite" aria-atomic="true">
        <h2>{view.guide?.title}</h2>
        <p>{view.guide?.aim}</p>
      </div>
      {others.map((seat) => (
        <Opponent key={seat} seat={seat} place={placeOf(seat, near)} live={live} player={player} />
      ))}
      <div class="middle">
        <Middle frame={live.frame} near={near} />
        {roundEnded && roundEnded.scores.length > 0 && (
          <RoundResult round={roundEnded} live={live} />
        )}
      </div>
      <News live={live} player={player} />
      <Hand seat={near} live={live} player={player} />
    </section>
  );
}

function Middle({ frame, near }: { frame: Frame; near: Seat }): JSX.Element {
  const { view, event, finished, holdMs } = frame;
  const { table } = view;
  if (table.case === "hardenberg" && table.value.contract === Contract.SOLITAIRE) {
    const kind = event?.cause.case === "acted" ? event.cause.value.action?.kind : undefined;
    return (
      <Rows rows={table.value.rows} laid={kind?.case === "playCard" ? kind.value : undefined} />
    );
  }
  const plays = table.value?.trick ?? [];
  const won = plays.find((it) => it.seat === finished?.trick.seat);
  const to =
    finished && (finished.how === "trickCleared" ? "away" : placeOf(finished.trick.seat, near));
  return (
    <Trick
      plays={plays}
      near={near}
      top={(table.case === "bauernheinrich" ? plays.at(-1) : won)?.card}
      leaves={to && { to, afterMs: holdMs }}
    />
  );
}

function RoundResult({ round, live }: { round: RoundEnded; live: Live }): JSX.Element {
  const { view } = live.frame;
  const caught = caughtIn(live.events[view.sequence - 1]);
  const marked = caught.length > 0 ? caught : [view.viewer];
  return (
    <section class="paper result interlude">
      <h2>{caught.length > 0 ? t.table.caught : t.table.roundOver}</h2>
      <ol>
        {round.scores.map((score) => (
          <li
            key={score.seat}
            class={marked.includes(score.seat) ? (caught[0] ? "caught" : "me") : ""}
          >
            <b>{nameAt(view, score.seat)}</b>
            <span>{points(score.points)}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}
