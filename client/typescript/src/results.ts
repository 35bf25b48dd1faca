/** `WatchResults`, across any number of connections. */

import { ConnectError } from "@connectrpc/connect";
import type { WatchResultsResponse } from "./gen/stich/v1/service_pb.js";
import { type CallOptions, type Link, isSilence } from "./retry.js";

export interface ResultsOptions extends CallOptions {
  /** A result's: go on after that one. Without one, start at the oldest. */
  cursor?: string;
  /** End once there is nothing more, and do not wait. */
  stopAtEnd?: boolean;
}

/**
 * Hours may pass without a result, and the stream has no sign of life. So each wait follows a call
 * that catches up and ends, which shows that the server is there.
 */
export async function* results(
  link: Link,
  options: ResultsOptions,
): AsyncGenerator<WatchResultsResponse, void> {
  const backoff = link.backoff(options.signal);
  let { cursor } = options;
  let isWaiting = false;
  for (;;) {
    try {
      const request = { cursor, stopAtEnd: !isWaiting };
      const stream = link.stream(options, (call) => link.rpc.watchResults(request, call));
      for await (const result of stream) {
        backoff.succeeded();
        cursor = result.cursor;
        yield result;
      }
      if (options.stopAtEnd) return;
      if (isWaiting) throw new ConnectError("the stream of results ended");
      backoff.succeeded();
      isWaiting = true;
    } catch (error) {
      if (!(isWaiting && isSilence(error))) await backoff.failed(error);
      isWaiting = false;
    }
  }
}
