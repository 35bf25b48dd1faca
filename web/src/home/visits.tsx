/** The matches that this browser has a part in: all that are open, and the latest of the others. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { StichError, type View } from "stich-client/web";
import type { Visit } from "../state/memory.js";
import { type Site, seatIn, useSite } from "../state/site.js";
import { sleep, useAsync } from "../state/use-async.js";
import { list, nameAt, t } from "../words/index.js";
import { TableRow } from "./row.js";

const OVER_SHOWN = 3;
const REFRESH_MS = 3000;

export function Visits(): JSX.Element | null {
  const { memory } = useSite();
  const [visits] = useState(() => memory.visits);
  const [showsAll, setShowsAll] = useState(false);
  if (visits.length === 0) return null;
  const over = visits.filter((it) => it.isOver).slice(0, showsAll ? undefined : OVER_SHOWN);
  const shown = [...visits.filter((it) => !it.isOver), ...over];
  return (
    <section class="paper">
      <h2>{t.home.yours}</h2>
      <ul class="tables">
        {shown.map((it) => (
          <VisitRow key={it.matchId} visit={it} />
        ))}
      </ul>
      {shown.length < visits.length && (
        <button onClick={() => setShowsAll(true)}>{t.showAll}</button>
      )}
    </section>
  );
}

function VisitRow({ visit: { matchId, timeMs } }: { visit: Visit }): JSX.Element {
  const site = useSite();
  const { value: view, error } = useAsync<View>(
    (signal, show) => attend(site, matchId, signal, show),
    [site],
  );
  // A match that is not found may be back, once the server has its right folder again.
  if (error instanceof StichError && error.reason === "MATCH_DELETED")
    site.memory.remember({ matchId, isOver: true });
  const isAwaited = Boolean(view?.rematchId) && !site.memory.visit(view?.rematchId ?? "");
  const call = view?.legalMoves.length ? t.table.yourTurn : isAwaited && t.table.rematchOpen;
  const state = error instanceof StichError ? t.home.gone : call || stateOf(view);
  return (
    <TableRow
      matchId={matchId}
      match={view}
      state={state}
      isUrgent={Boolean(call)}
      timeMs={timeMs}
    />
  );
}

function stateOf(view: View | undefined): string {
  if (!view?.cutsDue.length) return view?.guide?.prompt ?? "";
  return t.lobby.cutsDue(list(view.cutsDue.map((seat) => nameAt(view, seat))));
}

/** Shows the match until it is over, and cuts for its player, who would else hold the others up. */
async function attend(
  site: Site,
  matchId: string,
  signal: AbortSignal,
  show: (view: View) => void,
): Promise<View> {
  const session = await seatIn(site, matchId, signal);
  const isDue = (view: View) => session !== undefined && view.cutsDue.includes(view.viewer);
  for (;;) {
    const view = await site.patient.getView(matchId, { token: session?.token, signal });
    if (view.result) {
      site.memory.remember({ matchId, isOver: true });
      return view;
    }
    show(view);
    if (!session || !isDue(view)) await sleep(REFRESH_MS);
    else for await (const update of session.updates({ signal })) if (!isDue(update.view)) break;
  }
}
