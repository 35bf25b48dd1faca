/**
 * A browser opens six plain HTTP connections to a server, for all its tabs together. So only the
 * tabs that were used last keep a stream open, and the others look in now and then.
 */

import { sleep } from "./use-async.js";

const TABS_WITH_A_STREAM = 4;
const PAUSE_MS = 3000;
/** Long enough for a cut. */
const LOOK_MS = 700;

const channel = new BroadcastChannel("stich-table/1/streams");
const ownId = Math.random();
/** The tabs that have claimed a stream since this one did. */
const later = new Set<number>();
const changes = new EventTarget();

channel.onmessage = ({ data: [id, isClaim] }: MessageEvent<[number, boolean]>) => {
  later[isClaim ? "add" : "delete"](id);
  changes.dispatchEvent(new Event("change"));
};
addEventListener("pagehide", releaseStream);

export function releaseStream(): void {
  channel.postMessage([ownId, false]);
}

/** This tab is the one that was used last. */
export function claimStream(): void {
  later.clear();
  channel.postMessage([ownId, true]);
}

/** Runs `follow` to its end, and starts it anew whenever this tab has had to make room. */
export async function inTurns(
  signal: AbortSignal,
  follow: (signal: AbortSignal, onUpdate: () => void) => Promise<void>,
): Promise<void> {
  const mustShare = () => later.size >= TABS_WITH_A_STREAM;
  for (;;) {
    const turn = new AbortController();
    const endSoon = () => {
      if (mustShare()) setTimeout(() => mustShare() && turn.abort(), LOOK_MS);
    };
    signal.addEventListener("abort", () => turn.abort(), { signal: turn.signal });
    changes.addEventListener("change", endSoon, { signal: turn.signal });
    try {
      await follow(turn.signal, endSoon);
      return;
    } catch (error) {
      if (signal.aborted || !turn.signal.aborted) throw error;
    } finally {
      turn.abort();
    }
    for (let ms = 0; ms < PAUSE_MS && mustShare(); ms += 250) await sleep(250);
    signal.throwIfAborted();
  }
}
