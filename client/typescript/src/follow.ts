/** One `Watch` stream after another, resumed until the match is over. */

import { ConnectError } from "@connectrpc/connect";
import { StichError } from "./errors.js";
import { Seat } from "./gen/stich/v1/cards_pb.js";
import type { MatchEvent } from "./gen/stich/v1/event_pb.js";
import { MatchStatus } from "./gen/stich/v1/match_pb.js";
import type { View } from "./gen/stich/v1/view_pb.js";
import type { Sentence } from "./gen/stich/v1/words_pb.js";
import { type Log, RULES_VERSION, type Verified } from "./log.js";
import type { CallOptions, Link } from "./retry.js";

/** The match, up to date and checked. */
export interface Update {
  view: View;
  /** What has happened since the update before: in the first, all. After a lost link, maybe none. */
  events: MatchEvent[];
  /** Those events in the server's words, where the client has a `language`. They are not checked. */
  sentences: Sentence[];
  verified: Verified;
}

/** Yields whenever the log is up to date after a change, and after each new connection. */
export async function* follow(
  link: Link,
  log: Log,
  options: CallOptions,
  seat: Seat = Seat.UNSPECIFIED,
): AsyncGenerator<Update, void> {
  const backoff = link.backoff(options.signal);
  let yielded = 0;
  for (;;) {
    log.throwIfContradicted();
    let after = log.head;
    // Only what was signed before this call must be in its first view: later replies may overtake it.
    const promised = log.receipts.at(-1)?.sequence ?? 0;
    let isNew = true;
    try {
      const request = {
        matchId: log.matchId,
        after,
        includeEncoded: true,
        rulesVersion: RULES_VERSION,
      };
      for await (const message of link.stream(options, (call) => link.rpc.watch(request, call))) {
        backoff.succeeded();
        log.receive(message, after);
        after += message.events.length;
        const { view, receipt } = message;
        if (!view || !receipt || !log.serverKey || !log.fairness) continue;
        if (after < promised) {
          log.contradict(`the log ends at event ${after}, but event ${promised} has a receipt`);
        }
        if (after === yielded && !isNew) continue;
        const { dealsChecked: deals } = log.fairness.rounds;
        const ownCut = log.fairness.hasCut(seat);
        const verified = { serverKey: log.serverKey, receipt, deals, ownCut };
        const sentences = log.sentences.filter(
          (it) => it.sequence > yielded && it.sequence <= after,
        );
        yield { view, events: log.events.slice(yielded, after), sentences, verified };
        if (view.status === MatchStatus.OVER) return;
        [yielded, isNew] = [after, false];
      }
      throw new ConnectError("the stream ended before the match did");
    } catch (error) {
      await backoff.failed(error).catch((final: unknown) => {
        throw unlessLost(log, final);
      });
    }
  }
}

/** Passes an error on, unless it denies events that the server has signed for. */
export function unlessLost(log: Log, error: unknown): unknown {
  const signed = log.receipts.at(-1)?.sequence;
  if (signed && error instanceof StichError) {
    if (error.reason === "SEQUENCE_AHEAD" || error.reason === "MATCH_NOT_FOUND") {
      log.contradict(`it answers ${error.reason}, though event ${signed} has a receipt`);
    }
  }
  return error;
}
