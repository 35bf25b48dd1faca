import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { SEATS, type Score } from "stich-client/web";
import type { Live } from "../state/use-match.js";
import { nameAt, points, t } from "../words/index.js";

/** A longer name does not fit across its column, so all are written upwards. */
const LONGEST_LEVEL_NAME = 6;

/** Hardenberg's scores, round by round, as far as the table has shown them. */
export function ScoreSheet({ live }: { live: Live }): JSX.Element | null {
  const { view } = live.frame;
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [view.round]);
  if (view.table.case !== "hardenberg" || view.settings?.game.case !== "hardenberg") return null;
  const { game, lastGame, roundScores } = view.table.value;
  const last = lastGame || view.settings.game.value.maxGames;
  const roundNames = view.guide?.roundNames ?? [];

  const rounds: Score[][] = [];
  for (const { outcomes } of live.events.slice(0, view.sequence)) {
    for (const { kind } of outcomes) if (kind.case === "roundEnded") rounds.push(kind.value.scores);
  }
  if (rounds.length < view.round) rounds.push(roundScores);
  const total = (index: number) => rounds.reduce((sum, it) => sum + (it[index]?.points ?? 0), 0);
  const cell = (score: Score | undefined) => (score ? points(score.points) : "");
  const isUpright = SEATS.some((seat) => nameAt(view, seat).length > LONGEST_LEVEL_NAME);

  const row = (name: string, index: number) => (
    <tr key={index} class={index + 1 === view.round && !view.result ? "running" : ""}>
      <th scope="row">{name}</th>
      {SEATS.map((seat, column) => (
        <td key={seat}>{cell(rounds[index]?.[column])}</td>
      ))}
    </tr>
  );
  return (
    <section class="paper sheet">
      <h2 id="sheet">{t.table.sheet}</h2>
      <div ref={scroller} tabIndex={game > 1 ? 0 : undefined} role="group" aria-labelledby="sheet">
        <table>
          <thead class={isUpright ? "upright" : ""}>
            <tr>
              <th scope="col">{t.table.round}</th>
              {SEATS.map((seat) => (
                <th key={seat} scope="col" class={seat === view.viewer ? "me" : ""}>
                  <span>{nameAt(view, seat)}</span>
                </th>
              ))}
            </tr>
          </thead>
          {Array.from({ length: game }, (_, before) => (
            <tbody key={before}>
              <tr>
                <th scope="rowgroup" colSpan={5}>
                  {t.table.gameOf(before + 1, last)}
                </th>
              </tr>
              {roundNames.map((name, index) => row(name, before * roundNames.length + index))}
            </tbody>
          ))}
          <tfoot>
            <tr>
              <th scope="row">{t.table.total}</th>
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
