/** Every call of the services, each retried for as long as that is safe. */

import { type MessageInitShape, create } from "@bufbuild/protobuf";
import { ConnectError, type CallOptions as RpcOptions, type Transport } from "@connectrpc/connect";
import { concatBytes, isBytes, randomBytes } from "@noble/hashes/utils.js";
import { equalBytes, newRequestId } from "./crypto.js";
import { Contradiction, SeatStoreError, StichError, refusalIn } from "./errors.js";
import { type Update, follow } from "./follow.js";
import { Seat } from "./gen/stich/v1/cards_pb.js";
import {
  Bot,
  Ending,
  Honorific,
  type MatchStatus,
  type SettingsSchema,
} from "./gen/stich/v1/match_pb.js";
import { SourceSchema } from "./gen/stich/v1/replay_pb.js";
import type {
  BotSeatSchema,
  CreateMatchResponse,
  GetServerInfoResponse,
  MatchSummary,
} from "./gen/stich/v1/service_pb.js";
import type { View } from "./gen/stich/v1/view_pb.js";
import { commitments } from "./identity.js";
import { Log } from "./log.js";
import { Replay } from "./replay.js";
import { type CallOptions, type ClientOptions, Link } from "./retry.js";
import { type Saved, type SeatStore, load, memoryStore, save } from "./saved.js";
import { Session } from "./session.js";
import { SEATS, seatName } from "./text.js";

export interface CreateOptions extends CallOptions {
  /** `{}` is a heuristic bot in the last free seat. */
  bots?: MessageInitShape<typeof BotSeatSchema>[];
  /** Hardenberg: the tournament whose title this one inherits. */
  previousMatchId?: string;
  /** A random UUID of your own, to get the same match again after your program restarts. */
  requestId?: string;
}

export interface WatchOptions extends CallOptions {
  /** The key that the server must have, where you know it from elsewhere. */
  serverKey?: Uint8Array;
}

/** `token` is the invitation, where the match needs one. */
export interface JoinOptions extends WatchOptions {
  /** Public, and in the log for good. */
  name: string;
  seat?: Seat;
  honorific?: Honorific;
  /** Where the seat is kept. Without one, it is lost when the program ends. */
  store?: SeatStore;
}

/** Comes from `connect`, or from any Connect transport that speaks gRPC or gRPC-Web. */
export class Client {
  readonly #link: Link;

  constructor(transport: Transport, options: ClientOptions = {}) {
    this.#link = new Link(transport, options);
  }

  createMatch(
    settings: MessageInitShape<typeof SettingsSchema>,
    options: CreateOptions = {},
  ): Promise<CreateMatchResponse> {
    const { bots, previousMatchId, requestId = newRequestId() } = options;
    const request = { requestId, settings, bots, previousMatchId };
    return this.#link.call(options, (call) => this.#link.rpc.createMatch(request, call));
  }

  /** Takes a seat or, if the store already holds one in this match, goes back to it. */
  async join(matchId: string, options: JoinOptions): Promise<Session> {
    const { store = memoryStore() } = options;
    const resumed = await this.resume(matchId, store, options);
    if (resumed) return resumed;
    if (typeof options.name !== "string") throw new TypeError("A player needs a name.");
    const saved: Saved = {
      matchId,
      requestId: newRequestId(),
      name: options.name,
      honorific: options.honorific ?? Honorific.UNSPECIFIED,
      seat: options.seat ?? Seat.UNSPECIFIED,
      joinToken: options.token,
      entropy: randomBytes(32),
      secretKey: randomBytes(32),
      seatToken: undefined,
      joinedBy: 0,
      serverKey: options.serverKey,
      receipts: [],
      checkedUpTo: 0,
    };
    await save(store, saved);
    return this.#sitDown(store, saved, options.signal);
  }

  /** Goes back to the seat in the store. `undefined` if the store is empty. */
  async resume(
    matchId: string,
    store: SeatStore,
    options: Omit<WatchOptions, "token"> = {},
  ): Promise<Session | undefined> {
    if (typeof matchId !== "string" || !matchId) throw new TypeError("The match id is missing.");
    const saved = await load(store, matchId);
    if (!saved) return undefined;
    saved.serverKey ??= options.serverKey;
    if (saved.serverKey && !equalBytes(saved.serverKey, options.serverKey ?? saved.serverKey)) {
      throw new SeatStoreError(`${store.name} holds a seat under another server key.`);
    }
    if (saved.seatToken) return new Session(this.#link, store, saved);
    return this.#sitDown(store, saved, options.signal);
  }

  async #sitDown(store: SeatStore, saved: Saved, signal?: AbortSignal): Promise<Session> {
    const { matchId, requestId, name, seat, honorific, joinToken: token, serverKey } = saved;
    const request = { matchId, requestId, name, seat, honorific, ...commitments(saved) };
    const reply = await this.#link
      .call({ token, signal }, (call) => this.#link.rpc.joinMatch(request, call))
      .catch(async (error: unknown) => {
        // After a plain no there is no seat to keep, and the store is free for another try.
        const isRefused = error instanceof StichError && REFUSED_JOINS.includes(error.reason);
        if (isRefused) await store.remove();
        throw error;
      });
    if (!SEATS.includes(reply.seat) || (seat !== Seat.UNSPECIFIED && reply.seat !== seat)) {
      const evidence = { matchId, serverKey, receipts: [], encodedEvent: undefined };
      throw new Contradiction(`it answers a join with ${seatName(reply.seat)}'s seat`, evidence);
    }
    const joinedBy = reply.view?.sequence ?? 0;
    const seated = { ...saved, seat: reply.seat, seatToken: reply.seatToken, joinedBy };
    await save(store, seated);
    return new Session(this.#link, store, seated);
  }

  /** Follows a match to its end as a spectator, with every check that needs no seat. */
  watch(matchId: string, options: WatchOptions = {}): AsyncGenerator<Update, void> {
    return follow(this.#link, new Log(matchId, options.serverKey), options);
  }

  /** Gives a free seat to a bot. Needs the host's or the operator's token. */
  addBot(matchId: string, seat: Seat, options: CallOptions & { bot?: Bot }): Promise<View> {
    const bot = options.bot || Bot.HEURISTIC;
    return this.#once(matchId, options, {
      send: (call) => this.#link.rpc.addBot({ matchId, bot: { seat, bot } }, call),
      refusal: "SEAT_TAKEN",
      isDone: (view) => view.players.some((it) => it.seat === seat && it.bot === bot),
    });
  }

  /** Ends a match without standings. Needs the host's or the operator's token. */
  abortMatch(matchId: string, options: CallOptions & { note?: string }): Promise<View> {
    return this.#once(matchId, options, {
      send: (call) => this.#link.rpc.abortMatch({ matchId, note: options.note }, call),
      refusal: "MATCH_OVER",
      isDone: (view) => view.result?.ending === Ending.ABORTED,
    });
  }

  /** For a call whose retry is refused if the first got through: the view tells whether it did. */
  #once(matchId: string, options: CallOptions, { send, refusal, isDone }: Once): Promise<View> {
    return this.#link.call(options, async (call, isRetry) => {
      try {
        return viewIn(await send(call));
      } catch (error) {
        if (isRetry && refusalIn(ConnectError.from(error))?.reason === refusal) {
          const view = viewIn(await this.#link.rpc.getView({ matchId }, call));
          if (isDone(view)) return view;
        }
        throw error;
      }
    });
  }

  /** The match as it stands, or as it stood after event `sequence`. It is not checked. */
  getView(matchId: string, options: CallOptions & { sequence?: number } = {}): Promise<View> {
    const request = { matchId, sequence: options.sequence };
    return this.#link.call(options, (call) => this.#link.rpc.getView(request, call).then(viewIn));
  }

  /** Listed matches, or all with the operator's token. Pages are fetched as they are needed. */
  async *listMatches(
    options: CallOptions & { status?: MatchStatus; pageSize?: number } = {},
  ): AsyncGenerator<MatchSummary, void> {
    const request = { status: options.status, pageSize: options.pageSize, pageToken: "" };
    do {
      const page = await this.#link.call(options, (call) =>
        this.#link.rpc.listMatches(request, call),
      );
      yield* page.matches;
      request.pageToken = page.nextPageToken;
    } while (request.pageToken);
  }

  /** The match so far, as the bytes of a `.stich` file. */
  exportRecord(matchId: string, options: CallOptions = {}): Promise<Uint8Array> {
    return this.#link.call(options, async () => {
      const chunks = [];
      const replies = this.#link.stream(options, (call) =>
        this.#link.rpc.exportRecord({ matchId }, call),
      );
      for await (const { chunk } of replies) chunks.push(chunk);
      return concatBytes(...chunks);
    });
  }

  /**
   * A match to audit or step through: its id, or the bytes of a record or transcript. `matchIndex`
   * picks one of a file's several matches, counted from 0.
   */
  replay(source: string | Uint8Array, { matchIndex }: { matchIndex?: number } = {}): Replay {
    if (typeof source !== "string" && !isBytes(source)) {
      throw new TypeError("A replay needs a match id, or a file's bytes as a Uint8Array.");
    }
    const kind =
      typeof source === "string"
        ? { case: "matchId" as const, value: source }
        : { case: "file" as const, value: source };
    return new Replay(this.#link, create(SourceSchema, { kind, matchIndex }));
  }

  getServerInfo(options: CallOptions = {}): Promise<GetServerInfoResponse> {
    return this.#link.call(options, (call) => this.#link.rpc.getServerInfo({}, call));
  }
}

/** The answers to a join which prove that no earlier copy of it got through. */
const REFUSED_JOINS: string[] = [
  "MALFORMED",
  "TOKEN_MISSING",
  "TOKEN_INVALID",
  "NOT_ALLOWED",
  "MATCH_NOT_FOUND",
  "MATCH_OVER",
  "SEAT_TAKEN",
  "ALREADY_SEATED",
];

interface Once {
  send: (call: RpcOptions) => Promise<{ view?: View }>;
  refusal: string;
  isDone: (view: View) => boolean;
}

function viewIn({ view }: { view?: View }): View {
  if (!view) throw new Error("The server's reply has no view.");
  return view;
}
