/** The public tables, those that someone attends first. */

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Client, MatchStatus, type MatchSummary } from "stich-client/web";
import { useSite } from "../state/site.js";
import { usePolled } from "../state/use-async.js";
import { t } from "../words/index.js";
import { TableRow } from "./row.js";

/** Of those that wait, and of those that are being played. */
const SHOWN = 4;
const FETCHED = 200;

export function Listed(): JSX.Element {
  const { client } = useSite();
  const [showsAll, setShowsAll] = useState(false);
  const groups = usePolled(
    (signal) =>
      Promise.all(
        [MatchStatus.WAITING, MatchStatus.PLAYING].map((it) => ranked(client, it, signal)),
      ),
    [client],
  );
  const shown = groups?.flatMap((it) => it.slice(0, showsAll ? undefined : SHOWN)) ?? [];
  return (
    <section class="paper">
      <h2>{t.home.listed}</h2>
      {shown.length === 0 && <p class="quiet">{groups ? t.home.noneListed : t.connecting}</p>}
      <ul class="tables">
        {shown.map((match) => {
          const free = 4 - match.players.length;
          const state = free > 0 ? t.home.seatsFree(free) : t.home.watch;
          return (
            <TableRow key={match.matchId} matchId={match.matchId} match={match} state={state} />
          );
        })}
      </ul>
      {shown.length < (groups?.flat().length ?? 0) && (
        <button onClick={() => setShowsAll(true)}>{t.showAll}</button>
      )}
    </section>
  );
}

async function ranked(
  client: Client,
  status: MatchStatus,
  signal: AbortSignal,
): Promise<MatchSummary[]> {
  const found = [];
  for await (const match of client.listMatches({ status, pageSize: FETCHED, signal })) {
    if (found.push(match) === FETCHED) break;
  }
  return found.sort((a, b) => b.connectedSeats - a.connectedSeats);
}
