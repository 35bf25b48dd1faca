/** A match in a list. */

import type { JSX } from "preact";
import type { MatchSummary } from "stich-client/web";
import { linkTo } from "../state/links.js";
import { gameName, list, plain } from "../words/index.js";

export interface TableRowProps {
  matchId: string;
  match: Pick<MatchSummary, "settings" | "players"> | undefined;
  state: string;
  isUrgent?: boolean;
  timeMs?: number;
}

export function TableRow({ matchId, match, state, isUrgent, timeMs }: TableRowProps): JSX.Element {
  const format = { dateStyle: "medium", timeStyle: "short" } as const;
  const time = timeMs && new Date(timeMs).toLocaleString(document.documentElement.lang, format);
  const names = list(match?.players.map((it) => plain(it.name)) ?? []);
  return (
    <li class={match ? "" : "gone"}>
      <a href={linkTo({ matchId })}>
        <b>{gameName(match?.settings) || "…"}</b>
        <span class={isUrgent ? "chip clock" : ""}>{state}</span>
        <small>{[names, time].filter(Boolean).join(" · ")}</small>
      </a>
    </li>
  );
}
