/** Follows one match on one stream: from the seat that this browser holds, or as a spectator. */

import { timestampMs } from "@bufbuild/protobuf/wkt";
import { useEffect, useState } from "preact/hooks";
import {
  type MatchEvent,
  type Session,
  StichError,
  type Update,
  type Verified,
  type View,
  connect,
} from "stich-client/web";
import { narrate } from "../narration.js";
import { type Frame, framesOf } from "./frames.js";
import { PACES } from "./memory.js";
import { Pacer } from "./pacer.js";
import { type Site, useSite } from "./site.js";

/** A match on the screen. */
export interface Live {
  /** What is drawn, which may be a little behind `latest`. */
  frame: Frame;
  latest: View;
  events: MatchEvent[];
  verified: Verified;
  session: Session | undefined;
  /** The last few things that happened, in words. */
  story: { key: number; text: string }[];
  /** The server's clock minus this computer's. */
  skewMs: number;
}

interface State {
  live?: Live;
  isOffline?: boolean;
  failure?: unknown;
}

/** `restart` looks for a seat again, after one was taken or left. */
export function useMatch(matchId: string): State & { restart: () => void } {
  const site = useSite();
  const [state, setState] = useState<State>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    const publish = (change: State) => {
      if (!stop.signal.aborted) setState((old) => ({ ...old, ...change }));
    };
    follow(site, matchId, stop.signal, publish).catch((failure: unknown) => publish({ failure }));
    return () => stop.abort();
  }, [site, matchId, attempt]);
  return { ...state, restart: () => setAttempt((it) => it + 1) };
}

async function follow(
  { server, memory }: Site,
  matchId: string,
  signal: AbortSignal,
  publish: (change: State) => void,
): Promise<void> {
  const client = connect(server, {
    patienceMs: Infinity,
    onRetry: () => publish({ isOffline: true }),
  });
  const { time } = await client.getServerInfo({ signal });
  const skewMs = time ? timestampMs(time) - Date.now() : 0;
  const session = await client
    .resume(matchId, memory.seat(matchId), { signal })
    .catch((error: unknown) => {
      // A join that a reload cut short has been refused since. There is no seat, but a match to watch.
      if (error instanceof StichError) return undefined;
      throw error;
    });

  const events: MatchEvent[] = [];
  let story: Live["story"] = [];
  let update: Update | undefined;
  let frame: Frame | undefined;
  const draw = () => {
    if (!update || !frame) return;
    const { view: latest, verified } = update;
    publish({ live: { frame, latest, events, verified, session, story, skewMs } });
  };
  const show = (next: Frame) => {
    frame = next;
    if (next.event) {
      const line = { key: next.event.sequence, text: narrate(next.event, next.view) };
      story = [...story.slice(-7), line];
    }
    draw();
  };
  const pacer = new Pacer(show, () => PACES[memory.preferences.pace]);
  signal.addEventListener("abort", () => pacer.stop());

  for await (const next of session?.updates({ signal }) ?? client.watch(matchId, { signal })) {
    const frames = framesOf(update?.view, next);
    update = next;
    for (const event of next.events) events.push(event);
    const { legalMoves, turnDeadline } = next.view;
    const deadlineMs = legalMoves.length > 0 && turnDeadline ? timestampMs(turnDeadline) : Infinity;
    pacer.add(frames, document.hidden ? 0 : (deadlineMs - Date.now() - skewMs) / 3);
    publish({ isOffline: false });
    draw();
  }
}
