import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Ending, type RoundEnded } from "stich-client/web";
import { Problem } from "../controls.js";
import { whyAborted } from "../narration.js";
import { isRematchShared, rematch } from "../state/opening.js";
import { useSite } from "../state/site.js";
import type { Live } from "../state/use-match.js";
import { useTask } from "../state/use-task.js";
import { list, nameAt, ordinal, points, titleFor } from "../words.js";
import type { Props } from "./player.js";

export function RoundResult({ round, live }: { round: RoundEnded; live: Live }): JSX.Element {
  const { view } = live.frame;
  const outcomes = live.events[view.sequence - 1]?.outcomes ?? [];
  const isCaught = outcomes.some((it) => it.kind.case === "falsePassCaught");
  return (
    <section class="paper result interlude">
      <h2>{isCaught ? "Caught in a false pass" : "The round is over"}</h2>
      <ol>
        {round.scores.map((score) => (
          <li key={score.seat} class={score.seat === view.viewer ? "me" : ""}>
            <b>{nameAt(view, score.seat)}</b>
            <span>{points(score.points)}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function Result({ live, player }: Props): JSX.Element {
  const site = useSite();
  const task = useTask();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  const { view } = live.frame;
  const standings = view.result?.standings.toSorted((a, b) => a.place - b.place) ?? [];
  const hasFriends = view.players.some((it) => !it.bot && it.seat !== view.viewer);
  return (
    <section class="paper result" aria-label="Result">
      <h2 tabIndex={-1} ref={heading}>
        {headline(live)}
      </h2>
      <p class="quiet">{remark(live)}</p>
      <ol>
        {standings.map(({ seat, place, points: total, holdsTitle }) => (
          <li key={seat} class={seat === view.viewer ? "me" : ""}>
            <small>{ordinal(place)}</small>
            <b>{nameAt(view, seat)}</b>
            {holdsTitle && (
              <span class="chip title">
                {titleFor(view.players.find((it) => it.seat === seat)?.honorific)}
              </span>
            )}
            {view.table.case === "hardenberg" && <span>{points(total)}</span>}
          </li>
        ))}
      </ol>
      <div class="buttons">
        {player.isSeated && (
          <button
            class="primary"
            aria-disabled={task.isBusy}
            onClick={() => task.run(() => rematch(site, view, live.verified.receipt))}
          >
            Rematch
          </button>
        )}
        <a href="#">All tables</a>
      </div>
      {player.isSeated && hasFriends && (
        <p class="quiet">
          {isRematchShared(view)
            ? "Everyone who asks for the rematch comes to the same table."
            : "One of you asks for the rematch, and invites the others."}
        </p>
      )}
      <Problem text={task.problem} />
    </section>
  );
}

function headline({ frame: { view } }: Live): string {
  const winners = view.result?.standings.filter((it) => it.place === 1) ?? [];
  if (winners.length === 0) return "The match was called off";
  if (winners.length === 1 && winners[0]?.seat === view.viewer) return "You win";
  return `${list(winners.map((it) => nameAt(view, it.seat)))} ${winners.length > 1 ? "win" : "wins"}`;
}

function remark({ frame: { view }, events }: Live): string {
  const cause = events.at(-1)?.cause;
  switch (view.result?.ending) {
    case Ending.ABORTED:
      return cause?.case === "aborted"
        ? whyAborted(cause.value)
        : "A player left before the first deal.";
    case Ending.STALEMATE:
      return "Stalemate: the cards went round in circles, so the fewest cards decide.";
    case Ending.THRESHOLD:
      return "A total fell below the threshold.";
    case Ending.REQUESTED:
      return "A player had asked for the end.";
    default:
      return "";
  }
}
