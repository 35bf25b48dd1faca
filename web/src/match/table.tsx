/** The felt: the round's aim, the four seats, what lies in the middle, and the player's hand. */

import type { JSX } from "preact";
import { Contract, SEATS, Seat, type View } from "stich-client/web";
import { briefing } from "../words.js";
import { Hand } from "./hand.js";
import { OpenTrick, Rows } from "./middle.js";
import { Result, RoundResult } from "./result.js";
import type { Props } from "./player.js";
import { Opponent } from "./seat.js";

const PLACES = ["near", "left", "far", "right"] as const;
export type Place = (typeof PLACES)[number];

export function Table({ live, player }: Props): JSX.Element {
  const { frame } = live;
  const { view, roundEnded } = frame;
  const near = view.viewer || (live.session?.seat ?? Seat.SOUTH);
  const placeOf = (seat: Seat) => PLACES[(seat - near + 4) % 4] ?? "near";
  const table = view.table.case === "hardenberg" ? view.table.value : undefined;
  const others = [...SEATS.slice(near), ...SEATS.slice(0, near - 1)];
  return (
    <section class="table felt" aria-label="Table">
      {!view.result && <Aim view={view} />}
      {view.round > 0 &&
        others.map((seat) => (
          <Opponent key={seat} seat={seat} place={placeOf(seat)} live={live} player={player} />
        ))}
      <div class="middle">
        {view.result ? (
          <Result live={live} player={player} />
        ) : table?.contract === Contract.SOLITAIRE ? (
          <Rows rows={table.rows} frame={frame} />
        ) : (
          <OpenTrick frame={frame} placeOf={placeOf} />
        )}
        {roundEnded && roundEnded.scores.length > 0 && (
          <RoundResult round={roundEnded} live={live} />
        )}
      </div>
      {view.round > 0 && <Hand seat={near} live={live} player={player} />}
    </section>
  );
}

function Aim({ view }: { view: View }): JSX.Element {
  const { name, aim } = briefing(view);
  const table = view.table.case === "hardenberg" ? view.table.value : undefined;
  const game =
    table && (table.game > 1 || table.lastGame > 0)
      ? `Game ${table.game}${table.lastGame ? ` of ${table.lastGame}` : ""} · `
      : "";
  return (
    <div class="aim" aria-live="polite" aria-atomic="true">
      <h2>
        {table && <small>{`${game}Round ${table.contract} of 5`} </small>}
        {name}
      </h2>
      <p>{aim}</p>
    </div>
  );
}
