import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { SEATS, type Score } from "stich-client/web";
import type { Live } from "../state/use-match.js";
import { contractName, nameAt, points } from "../words.js";

/** Hardenberg's scores, round by round, as far as the table has shown them. */
export function ScoreSheet({ live }: { live: Live }): JSX.Element | null {
  const { view } = live.frame;
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [view.round]);
  if (view.table.case !== "hardenberg") return null;
  const { game, roundScores } = view.table.value;

  const rounds: Score[][] = [];
  for (const { outcomes } of live.events.slice(0, view.sequence)) {
    for (const { kind } of outcomes) if (kind.case === "roundEnded") rounds.push(kind.value.scores);
  }
  if (rounds.length < view.round) rounds.push(roundScores);
  const total = (index: number) => rounds.reduce((sum, it) => sum + (it[index]?.points ?? 0), 0);
  const cell = (score: Score | undefined) => (score ? points(score.points) : "");

  return (
    <section class="paper sheet">
      <h2 id="sheet">Score sheet</h2>
      <div ref={scroller} tabIndex={game > 2 ? 0 : undefined} role="group" aria-labelledby="sheet">
        <table>
          <thead>
            <tr>
              <th scope="col">Round</th>
              {SEATS.map((seat) => (
                <th
                  key={seat}
                  scope="col"
                  title={nameAt(view, seat)}
                  class={seat === view.viewer ? "me" : ""}
                >
                  {nameAt(view, seat)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {Array.from({ length: game * 5 }, (_, index) => (
              <tr key={index} class={index + 1 === view.round && !view.result ? "running" : ""}>
                <th scope="row">{contractName((index % 5) + 1)}</th>
                {SEATS.map((seat, column) => (
                  <td key={seat}>{cell(rounds[index]?.[column])}</td>
                ))}
              </tr>
            ))}
          </tbody>
          <tfoot>
            <tr>
              <th scope="row">Total</th>
              {SEATS.map((seat, column) => (
                <td key={seat}>{points(total(column))}</td>
              ))}
            </tr>
          </tfoot>
        </table>
      </div>
    </section>
  );
}
