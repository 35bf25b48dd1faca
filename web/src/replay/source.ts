/** Where a replay's answers come from: a server, the offline module, or the page's own file. */

import type { AuditMatchResponse, Replay, ReviewMovesResponse, Step } from "stich-client/web";

export interface Source {
  verdict: (signal: AbortSignal) => Promise<AuditMatchResponse>;
  /** With all hands, as frames. */
  steps: (signal: AbortSignal) => AsyncIterable<Step>;
  /** Of one round. A file has its whole review at hand, or none. */
  review?:
    ((round: number, signal: AbortSignal) => Promise<ReviewMovesResponse>) | ReviewMovesResponse;
  explain?: Replay["explain"];
}

export function sourceOf(replay: Replay, verdict: Source["verdict"]): Source {
  return {
    verdict,
    steps: (signal) => replay.steps({ frames: true, signal }),
    review: (round, signal) => replay.review({ round, signal }),
    explain: replay.explain.bind(replay),
  };
}
