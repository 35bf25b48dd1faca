/** One line for each seat: its total or, in a game without points, the cards that it holds. */

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { SEATS, type Seat } from "stich-client/web";
import { points, seatName, t } from "../words/index.js";
import { type Playback, nameIn } from "./playback.js";

const PLOT = { left: 44, right: 312, top: 8, bottom: 132 };
/** A longer match has a point for each round, not for each trick. */
const MOST_ROUNDS_IN_DETAIL = 25;

interface Props {
  playback: Playback;
  index: number;
  /** A seat did not know how it would go on. */
  showsFuture: boolean;
  onPick: (index: number) => void;
}

export function Chart({ playback, index, showsFuture, onPick }: Props): JSX.Element {
  const last = Math.max(playback.frames.length - 1, 1);
  const frame = playback.frames[index];
  const end = showsFuture ? last : index;
  const x = (at: number) => PLOT.left + ((PLOT.right - PLOT.left) * at) / last;
  const lines = useMemo(() => <Lines playback={playback} end={end} x={x} />, [playback, end]);
  const pick = (event: MouseEvent) => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    const at = (320 * (event.clientX - left)) / width;
    onPick(Math.round((last * (at - PLOT.left)) / (PLOT.right - PLOT.left)));
  };
  return (
    <section class="panel chart">
      <h2 id="chart">{frame?.hasPoints ? t.replay.totals : t.replay.cardsInHand}</h2>
      <svg viewBox="0 0 320 140" role="img" aria-labelledby="chart" onClick={pick}>
        {lines}
        <line class="needle" x1={x(index)} x2={x(index)} y1={PLOT.top - 4} y2={PLOT.bottom + 4} />
      </svg>
      <ul>
        {SEATS.map((seat) => (
          <li key={seat} class={`seat-${seat}`}>
            <i>{seatName(seat)}</i> <bdi>{frame?.seats[seat - 1]?.name && nameIn(frame, seat)}</bdi>
            <b>
              {frame?.hasPoints
                ? points(valueAt(playback, index, seat))
                : valueAt(playback, index, seat)}
            </b>
          </li>
        ))}
      </ul>
    </section>
  );
}

function valueAt({ frames }: Playback, index: number, seat: Seat): number {
  const { totalPoints = 0, cardCount = 0 } = frames[index]?.seats[seat - 1] ?? {};
  return frames[index]?.hasPoints ? totalPoints : cardCount;
}

function Lines({
  playback,
  end,
  x,
}: {
  playback: Playback;
  end: number;
  x: (index: number) => number;
}): JSX.Element {
  const { rounds, tricks } = playback;
  const marked = [...rounds, ...(rounds.length <= MOST_ROUNDS_IN_DETAIL ? tricks : [])];
  const stops = [...marked.filter((it) => it < end).sort((a, b) => a - b), end];
  const values = stops.flatMap((index) => SEATS.map((seat) => valueAt(playback, index, seat)));
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max((most - least) / 5, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const low = Math.floor(least / gap) * gap;
  const high = Math.max(Math.ceil(most / gap) * gap, low + gap);
  const y = (value: number) =>
    PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - low)) / (high - low);
  const levels = Array.from({ length: (high - low) / gap + 1 }, (_, step) => low + step * gap);
  const line = (seat: Seat) =>
    stops.map((at) => `${x(at).toFixed(1)},${y(valueAt(playback, at, seat)).toFixed(1)}`);
  return (
    <>
      {levels.map((value) => (
        <g key={value}>
          <line x1={PLOT.left} x2={PLOT.right} y1={y(value)} y2={y(value)} />
          <text x={PLOT.left - 4} y={y(value)}>
            {value}
          </text>
        </g>
      ))}
      {SEATS.map((seat) => (
        <polyline key={seat} class={`seat-${seat}`} points={line(seat).join(" ")} />
      ))}
    </>
  );
}
