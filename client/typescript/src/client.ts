/** Every call of the services, each retried for as long as that is safe. */

import { type MessageInitShape, create } from "@bufbuild/protobuf";
import { ConnectError, type CallOptions as RpcOptions, type Transport } from "@connectrpc/connect";
import { concatBytes, isBytes } from "@noble/hashes/utils.js";
import { newRequestId } from "./crypto.js";
import { refusalIn } from "./errors.js";
import { type Update, follow } from "./follow.js";
import type { Seat } from "./gen/stich/v1/cards_pb.js";
import {
  Bot,
  Ending,
  type Honorific,
  type MatchStatus,
  type SettingsSchema,
} from "./gen/stich/v1/match_pb.js";
import { SourceSchema } from "./gen/stich/v1/replay_pb.js";
import type {
  BotSeatSchema,
  CreateMatchResponse,
  GetServerInfoResponse,
  MatchSummary,
  OpenRematchResponse,
  RemovePlayerResponse,
  WatchResultsResponse,
} from "./gen/stich/v1/service_pb.js";
import type { View } from "./gen/stich/v1/view_pb.js";
import { resumeSeat, takeSeat } from "./join.js";
import { Log } from "./log.js";
import { Replay } from "./replay.js";
import { type ResultsOptions, results } from "./results.js";
import { type CallOptions, type ClientOptions, Link } from "./retry.js";
import { type SeatStore, memoryStore } from "./saved.js";
import { Session } from "./session.js";

export interface CreateOptions extends CallOptions {
  /** `{}` is a heuristic bot in the last free seat. */
  bots?: MessageInitShape<typeof BotSeatSchema>[];
  /** Hardenberg: the tournament whose title this one inherits. */
  previousMatchId?: string;
  /** 2 asks for seats for people. By default, the lowest that has the settings. */
  rulesVersion?: number;
  /** A random UUID of your own, to get the same match again after your program restarts. */
  requestId?: string;
}

export interface WatchOptions extends CallOptions {
  /** The key that the server must have, where you know it from elsewhere. */
  serverKey?: Uint8Array;
}

/** `token` is the invitation, where the match needs one. */
export interface JoinOptions extends WatchOptions {
  /** Public, and in the log for good. At a reserved seat, none means the reserved one. */
  name?: string;
  seat?: Seat;
  honorific?: Honorific;
  /** The player's own, from `newSigningKey`. The store then holds it too. By default a fresh one. */
  signingKey?: Uint8Array;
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
    const { bots, previousMatchId, rulesVersion, requestId = newRequestId() } = options;
    const request = { requestId, settings, bots, previousMatchId, rulesVersion };
    return this.#link.call(options, (call) => this.#link.rpc.createMatch(request, call));
  }

  /** Takes a seat or, if the store already holds one in this match, goes back to it. */
  async join(matchId: string, options: JoinOptions): Promise<Session> {
    const { store = memoryStore() } = options;
    const seated =
      (await resumeSeat(this.#link, store, matchId, options)) ??
      (await takeSeat(this.#link, store, matchId, options));
    return new Session(this, this.#link, store, seated);
  }

  /** Goes back to the seat in the store. `undefined` if the store is empty. */
  async resume(
    matchId: string,
    store: SeatStore,
    options: Omit<WatchOptions, "token"> = {},
  ): Promise<Session | undefined> {
    const seated = await resumeSeat(this.#link, store, matchId, options);
    return seated && new Session(this, this.#link, store, seated);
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

  /**
   * Frees a seat until the table is full. Needs the host's or the operator's token. `joinSequence`
   * is from the view's `seats`, and says which player is meant.
   */
  removePlayer(
    matchId: string,
    seat: Seat,
    joinSequence: number,
    options: CallOptions,
  ): Promise<RemovePlayerResponse> {
    const request = { matchId, seat, joinSequence };
    return this.#link.call(options, (call) => this.#link.rpc.removePlayer(request, call));
  }

  /** The one rematch of a match that is over. Needs a seat's or the operator's token. */
  openRematch(matchId: string, options: CallOptions): Promise<OpenRematchResponse> {
    return this.#link.call(options, (call) => this.#link.rpc.openRematch({ matchId }, call));
  }

  /** Deletes a match that is over, with the operator's token. Gives the bytes of its `.stub` file. */
  async deleteMatch(matchId: string, options: CallOptions): Promise<Uint8Array> {
    const reply = this.#link.call(options, (call) => this.#link.rpc.deleteMatch({ matchId }, call));
    return (await reply).stub;
  }

  /**
   * Each match as it ends, and again if it is deleted. Needs the operator's token. Keep a result's
   * `cursor` once it is dealt with, and a restart misses nothing.
   */
  results(options: ResultsOptions): AsyncGenerator<WatchResultsResponse, void> {
    return results(this.#link, options);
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

interface Once {
  send: (call: RpcOptions) => Promise<{ view?: View }>;
  refusal: string;
  isDone: (view: View) => boolean;
}

function viewIn({ view }: { view?: View }): View {
  if (!view) throw new Error("The server's reply has no view.");
  return view;
}
