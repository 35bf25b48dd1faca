/** What a player must not miss. Each notice stays until it has been seen. */

import { useState } from "preact/hooks";
import { Actor, type MatchEvent, type Seat, type Sentence } from "stich-client/web";
import type { Live } from "../state/use-match.js";

export interface Notice {
  event: MatchEvent;
  text: string;
}

export interface Notices {
  /** The latest first. A small screen has room for that one alone. */
  waiting: Notice[];
  markSeen: () => void;
}

export function useNotices(live: Live): Notices {
  const [since] = useState(() => lastAttended(live));
  const [seen, setSeen] = useState<number[]>([]);
  const waiting = noticesOf(live, since).filter((it) => !seen.includes(it.event.sequence));
  return { waiting, markSeen: () => setSeen((it) => [...it, waiting[0]?.event.sequence ?? 0]) };
}

export function textOf(sentences: Sentence[] | undefined): string {
  return sentences?.map((it) => it.text).join(" ") ?? "";
}

export function caughtIn(event: MatchEvent | undefined): Seat[] {
  return (
    event?.outcomes.flatMap(({ kind }) =>
      kind.case === "falsePassCaught" ? kind.value.seats : [],
    ) ?? []
  );
}

/** A player who comes back is told what has happened since their last own action. */
function lastAttended({ events, latest }: Live): number {
  const own = events.findLast(
    ({ cause }) =>
      cause.case === "acted" &&
      cause.value.seat === latest.viewer &&
      cause.value.actor === Actor.PLAYER,
  );
  return Math.min(own?.sequence ?? Infinity, latest.sequence - (latest.result ? 1 : 0));
}

/** Of a seat's moves by the clock, and of the rounds' scores, there is only the latest. */
function noticesOf({ events, told, frame }: Live, since: number): Notice[] {
  const { sequence, result, guide } = frame.view;
  const notices = new Map<string, Notice>();
  // Who came and went in the lobby is no news at the table.
  const dealt = events.findIndex((it) =>
    it.outcomes.some(({ kind }) => kind.case === "roundStarted"),
  );
  for (const event of events
    .slice(Math.max(since, dealt < 0 ? sequence - 1 : dealt), sequence)
    .reverse()) {
    // The result's heading says how the match ended.
    const all = told[event.sequence - 1]?.filter(
      (it) => !result || !guide?.prompt.includes(it.text),
    );
    const notable = all?.filter((it) => it.notable) ?? [];
    const isByClock = event.cause.case === "acted" && event.cause.value.actor === Actor.CLOCK;
    const isScores =
      notable.length === 1 && event.outcomes.some((it) => it.kind.case === "roundEnded");
    const key = isScores ? "scores" : textOf(notable);
    // The sentence after the clock's says what it has played.
    const text = textOf(all?.filter((it, index) => it.notable || (isByClock && index === 1)));
    if (key && !notices.has(key)) notices.set(key, { event, text });
  }
  return [...notices.values()];
}
