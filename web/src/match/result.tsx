/** A match that is over: the standings, and the ways on. */

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Standing, View } from "stich-client/web";
import { linkToReplay } from "../state/links.js";
import { rematch } from "../state/opening.js";
import { useSite } from "../state/site.js";
import { usePolled } from "../state/use-async.js";
import { nameAt, points, t } from "../words/index.js";
import { News } from "./news.js";
import type { Props } from "./player.js";

export function Result({ live, player }: Props): JSX.Element {
  const site = useSite();
  const heading = useRef<HTMLHeadingElement>(null);
  const { view } = live.frame;
  const { matchId } = view;
  const session = player.isSeated ? live.session : undefined;
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    if (site.memory.visit(matchId)) site.memory.remember({ matchId, isOver: true });
  }, []);
  // The stream has ended with the match.
  const rematchId = usePolled(
    async (signal) =>
      session && (await site.client.getView(matchId, { token: session.token, signal })).rematchId,
    [site, session],
  );
  const standings = [...(view.result?.standings ?? [])].sort((a, b) => a.place - b.place);
  return (
    <div class="table over felt">
      <section class="paper result" aria-label={t.table.result}>
        <h2 tabIndex={-1} ref={heading}>
          {view.guide?.prompt ?? t.table.result}
        </h2>
        <ol>
          {standings.map((it) => (
            <Row key={it.seat} standing={it} view={view} />
          ))}
        </ol>
        <News live={live} player={player} />
        <p class="invitation" role="status">
          {rematchId && t.table.rematchOpen}
        </p>
        <div class="buttons">
          {session && (
            <button
              class="primary"
              aria-disabled={player.task.isBusy("rematch")}
              onClick={() => player.task.run("rematch", () => rematch(site, session))}
            >
              {rematchId ? t.table.joinRematch : t.table.rematch}
            </button>
          )}
          <a class="button" href={view.round > 0 ? linkToReplay(matchId) : "#"}>
            {view.round > 0 ? t.table.replay : t.allTables}
          </a>
        </div>
      </section>
    </div>
  );
}

function Row({ standing, view }: { standing: Standing; view: View }): JSX.Element {
  const { seat, place, holdsTitle } = standing;
  const occupant = view.players.find((it) => it.seat === seat);
  const state = view.seats.find((it) => it.seat === seat);
  const marks = [
    occupant?.bot && t.table.bot,
    state?.left && t.table.botFinished,
    state?.clockMoves && t.table.clockMoves(state.clockMoves),
  ].filter(Boolean);
  return (
    <li class={seat === view.viewer ? "me" : ""}>
      <small>{t.place(place)}</small>
      <b>
        {nameAt(view, seat)} {marks.length > 0 && <i>{marks.join(" · ")}</i>}{" "}
        {holdsTitle && (
          <span class="chip title">{t.table.title(t.titles[occupant?.honorific ?? 0] ?? "")}</span>
        )}
      </b>
      {view.table.case === "hardenberg" && <span>{points(standing.points)}</span>}
    </li>
  );
}
