/** When a request is sent again. */

import {
  type CallOptions as RpcOptions,
  type Client,
  ConnectError,
  type Transport,
  createClient,
} from "@connectrpc/connect";
import { type StichError, Unreachable, refusalIn } from "./errors.js";
import { ReplayService } from "./gen/stich/v1/replay_pb.js";
import { MatchService } from "./gen/stich/v1/service_pb.js";

export interface ClientOptions {
  /**
   * How long a failing call is retried; `Infinity` for ever. By default two minutes, but ten
   * seconds while the server has never answered, so that a wrong address shows soon.
   */
  patienceMs?: number;
  /** Called for each failure that will be retried. */
  onRetry?: (error: Error) => void;
  /**
   * `"en"` or `"de"`, for words for people: each view's `guide`, an update's `sentences` and a
   * refusal's `localizedMessage`. Any other gets English.
   */
  language?: string;
}

export interface CallOptions {
  /** A seat's, the host's or the operator's token. Without one, the caller is a spectator. */
  token?: string;
  /** Cancels the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

const REPLY_TIMEOUT_MS = 15_000;
/** A match's stream shows a sign of life every 8 seconds. */
const SILENCE_LIMIT_MS = 13_000;
const SILENCE = "the stream fell silent";

/** The generated stubs, and the retries around them. */
export class Link {
  readonly rpc: Client<typeof MatchService>;
  readonly replayRpc: Client<typeof ReplayService>;
  readonly #language: Record<string, string>;
  #hasAnswered = false;

  constructor(
    transport: Transport,
    private readonly options: ClientOptions,
  ) {
    this.rpc = routed(createClient(MatchService, transport));
    this.replayRpc = routed(createClient(ReplayService, transport));
    const language = word("language", options.language);
    this.#language = language ? { "stich-language": language } : {};
  }

  /** Sends the same request until the server answers it. `isRetry`: one may have got through. */
  async call<T>(
    { token, signal }: CallOptions,
    send: (options: RpcOptions, isRetry: boolean) => Promise<T>,
  ): Promise<T> {
    const backoff = this.backoff(signal);
    const options = { headers: this.#headers(token), signal, timeoutMs: REPLY_TIMEOUT_MS };
    for (let isRetry = false; ; isRetry = true) {
      signal?.throwIfAborted();
      try {
        const reply = await send(options, isRetry);
        backoff.succeeded();
        return reply;
      } catch (error) {
        await backoff.failed(error);
      }
    }
  }

  /** One attempt at a stream. It fails when the server falls silent, and is closed when dropped. */
  async *stream<T>(
    { token, signal }: CallOptions,
    open: (options: RpcOptions) => AsyncIterable<T>,
  ): AsyncGenerator<T> {
    signal?.throwIfAborted();
    const stop = new AbortController();
    const abort = () => stop.abort();
    signal?.addEventListener("abort", abort);
    let timer: ReturnType<typeof setTimeout> | undefined;
    let messages;
    try {
      messages = open({ headers: this.#headers(token), signal: stop.signal });
      const iterator = messages[Symbol.asyncIterator]();
      for (;;) {
        // Aborting is not enough to end the wait: Node's fetch may have forgotten the signal.
        const next = await new Promise<IteratorResult<T>>((resolve, reject) => {
          timer = setTimeout(() => reject(new ConnectError(SILENCE)), SILENCE_LIMIT_MS);
          iterator.next().then(resolve, reject);
        });
        clearTimeout(timer);
        if (next.done) return;
        yield next.value;
      }
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      abort();
      if (messages) void drain(messages);
    }
  }

  #headers(token: string | undefined): Record<string, string> {
    const bearer = word("token", token);
    return { ...this.#language, ...(bearer ? { authorization: `Bearer ${bearer}` } : {}) };
  }

  backoff(signal: AbortSignal | undefined): Backoff {
    let failures = 0;
    let since = 0;
    return {
      succeeded: () => {
        this.#hasAnswered = true;
        failures = 0;
      },
      failed: async (error) => {
        signal?.throwIfAborted();
        if (!(error instanceof ConnectError)) throw error;
        // Connect reports a request that it cannot encode as it does a broken link.
        if (error.rawMessage.startsWith("serialize binary: ")) {
          throw new TypeError(`An argument has the wrong type (${error.rawMessage}).`);
        }
        const refusal = refusalIn(error);
        if (refusal) this.#hasAnswered = true;
        if (refusal && !isTransient(refusal)) throw refusal;
        if (failures === 0) since = performance.now();
        const jitter = 0.5 + Math.random() / 2;
        const waitMs = refusal?.retryDelayMs ?? Math.min(50 * 2 ** failures, 2000) * jitter;
        failures += 1;
        const patienceMs = this.options.patienceMs ?? (this.#hasAnswered ? 120_000 : 10_000);
        if (performance.now() - since + waitMs > patienceMs) {
          const message = `The server does not answer: ${error.rawMessage}`;
          throw refusal ?? new Unreachable(message, { cause: error });
        }
        this.options.onRetry?.(refusal ?? error);
        await sleep(waitMs, signal);
      },
    };
  }
}

interface MatchRequest {
  matchId?: unknown;
  source?: { kind?: { value?: unknown } };
}

/** Has each call name its match, so that a proxy can send them all to one server. */
function routed<T extends object>(stubs: T): T {
  type Stub = (request: MatchRequest, options?: RpcOptions) => unknown;
  const route =
    (stub: Stub): Stub =>
    (request, options) => {
      const id = request.matchId ?? request.source?.kind?.value;
      const headers = new Headers(options?.headers);
      if (typeof id === "string" && /^[!-~]{1,64}$/.test(id)) headers.set("stich-match", id);
      return stub(request, { ...options, headers });
    };
  const entries = Object.entries(stubs as Record<string, Stub>);
  return Object.fromEntries(entries.map(([name, stub]) => [name, route(stub)])) as T;
}

interface Backoff {
  succeeded(): void;
  /** Waits until the next attempt is due, or throws if there should be none. */
  failed(error: unknown): Promise<void>;
}

/**
 * Node keeps a stream that has ended with messages unread, and with it the process. Connect's
 * iterators have no `return`, so they go on where their reader stopped.
 */
async function drain(messages: AsyncIterable<unknown>): Promise<void> {
  const rest = messages[Symbol.asyncIterator]();
  try {
    while (!(await rest.next()).done);
  } catch {
    // The stream has been cancelled.
  }
}

export function isSilence(error: unknown): boolean {
  return error instanceof ConnectError && error.rawMessage === SILENCE;
}

export function isTransient({ reason, retryDelayMs }: StichError): boolean {
  if (reason === "LIMIT_REACHED") return retryDelayMs !== undefined;
  return reason === "SHUTTING_DOWN" || reason === "STORE_UNAVAILABLE";
}

/** Text from a file ends in a newline. Other odd bytes in a header would look like a lost link. */
function word(what: string, text: string | undefined): string | undefined {
  const trimmed = text?.trim();
  if (trimmed && !/^[!-~]+$/.test(trimmed)) {
    throw new TypeError(`The ${what} holds a character that no ${what} has.`);
  }
  return trimmed;
}

export async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
  signal?.throwIfAborted();
}

/** Accepts `host:port` for `http://host:port`. */
export function baseUrl(server: string): string {
  const url = /^[a-z]+:\/\//i.test(server) ? server : `http://${server}`;
  if (!/^https?:/i.test(url) || !isUrl(url)) {
    throw new TypeError(`${JSON.stringify(server)} is no address like http://127.0.0.1:50051`);
  }
  return url;
}

/** `URL.canParse` is too new for some phones. */
function isUrl(text: string): boolean {
  try {
    return Boolean(new URL(text));
  } catch {
    return false;
  }
}
