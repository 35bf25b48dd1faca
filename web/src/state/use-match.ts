/** Follows one match on one stream: from the seat that this browser holds, or as a spectator. */

import { timestampMs } from "@bufbuild/protobuf/wkt";
import { useEffect, useState } from "preact/hooks";
import {
  type MatchEvent,
  type Sentence,
  type Session,
  StichError,
  type Update,
  type Verified,
  type View,
} from "stich-client/web";
import { type Frame, framesOf } from "./frames.js";
import { PACES } from "./memory.js";
import { Pacer } from "./pacer.js";
import { claimStream, inTurns, releaseStream } from "./sharing.js";
import { type Site, seatIn, useSite } from "./site.js";
import { useAsync } from "./use-async.js";

/** A match on the screen. */
export interface Live {
  /** What is drawn, which may be a little behind `latest`. */
  frame: Frame;
  latest: View;
  events: MatchEvent[];
  /** Each event in the server's words. */
  told: Sentence[][];
  verified: Verified;
  session: Session | undefined;
  wasRemoved: boolean;
  /** The server's clock minus this computer's. */
  skewMs: number;
}

/** `restart` looks for a seat again, after one was taken or left. */
export function useMatch(matchId: string): { live?: Live; failure: unknown; restart: () => void } {
  const site = useSite();
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const stop = new AbortController();
    for (const use of ["focus", "pointerdown", "keydown"])
      addEventListener(use, claimStream, { signal: stop.signal });
    claimStream();
    stop.signal.addEventListener("abort", releaseStream);
    return () => stop.abort();
  }, []);
  const { value, error } = useAsync<Live>(
    (signal, show) => follow(site, matchId, signal, show),
    [site, matchId, attempt],
  );
  return { live: value, failure: error, restart: () => setAttempt((it) => it + 1) };
}

/** Runs until it is cancelled, since the pacer may show frames after the match's end. */
async function follow(
  site: Site,
  matchId: string,
  signal: AbortSignal,
  show: (live: Live) => void,
): Promise<undefined> {
  const { patient, memory } = site;
  const { time } = await patient.getServerInfo({ signal });
  const skewMs = time ? timestampMs(time) - Date.now() : 0;
  let session = await seatIn(site, matchId, signal);
  let wasRemoved = false;

  const events: MatchEvent[] = [];
  const told: Sentence[][] = [];
  let update: Update | undefined;
  let frame: Frame | undefined;
  const draw = (next = frame) => {
    frame = next;
    if (!update || !frame) return;
    const { view: latest, verified } = update;
    show({ frame, latest, events, told, verified, session, wasRemoved, skewMs });
  };
  const pacer = new Pacer(draw, () => PACES[memory.preferences.pace]);
  signal.addEventListener("abort", () => pacer.stop());

  const take = (next: Update) => {
    // Each stream starts with the first event.
    const known = events.length;
    const fresh = next.events.filter((it) => it.sequence > known);
    for (const event of fresh) events.push(event);
    for (const it of next.sentences)
      if (it.sequence > known) (told[it.sequence - 1] ??= []).push(it);
    const frames = framesOf(update?.view, next.view, fresh);
    update = next;
    const { legalMoves, turnDeadline } = next.view;
    const deadlineMs = legalMoves.length > 0 && turnDeadline ? timestampMs(turnDeadline) : Infinity;
    pacer.add(frames, document.hidden ? 0 : (deadlineMs - Date.now() - skewMs) / 3);
    draw();
  };
  const watch = () =>
    inTurns(signal, async (signal, onUpdate) => {
      for await (const next of session?.updates({ signal }) ?? patient.watch(matchId, { signal })) {
        take(next);
        onUpdate();
      }
    });
  await watch().catch((error: unknown) => {
    if (!session || !(error instanceof StichError) || error.reason !== "NOT_ALLOWED") throw error;
    [session, wasRemoved] = [undefined, true];
    memory.remember({ matchId, invitation: undefined });
    return watch();
  });
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
}
