/** `ReplayService`: the audit and the steps of one match. */

import type { CallOptions as RpcOptions } from "@connectrpc/connect";
import type { SeatAction } from "./gen/stich/v1/action_pb.js";
import type { Seat } from "./gen/stich/v1/cards_pb.js";
import type { Receipt } from "./gen/stich/v1/record_pb.js";
import type {
  AuditMatchResponse,
  Decision,
  ExplainStepResponse,
  ReviewMovesResponse,
  Source,
  Step,
  SuggestMoveResponse,
} from "./gen/stich/v1/replay_pb.js";
import type { CallOptions, Link } from "./retry.js";
import { parseAction } from "./text.js";

/** These calls wait for their turn, and a review then thinks for seconds. */
const WORK_TIMEOUT_MS = 120_000;
/** The most that a server gives. A file is sent again for each page. */
const PAGE_SIZE = 500;

type Cancel = Pick<CallOptions, "signal">;

/** Comes from `Client.replay`. The server does the work, and its answers are not checked. */
export class Replay {
  readonly #link: Link;
  readonly #source: Source;

  /** @internal */
  constructor(link: Link, source: Source) {
    this.#link = link;
    this.#source = source;
  }

  /**
   * The verdict. Each receipt must fit the match, and one of any keys must have signed it. A
   * seat under the name of one of `players` must have signed with that key.
   */
  audit(
    options: Cancel & {
      receipts?: Receipt[];
      trustedKeys?: Uint8Array[];
      players?: { name: string; publicKey: Uint8Array }[];
    } = {},
  ): Promise<AuditMatchResponse> {
    const { receipts, trustedKeys, players } = options;
    const request = { source: this.#source, receipts, trustedKeys, players };
    return this.#call(options, (call) => this.#link.replayRpc.auditMatch(request, call));
  }

  /**
   * The steps as `viewer` saw them, or with every hand that is known. It pages as it goes. With
   * `frames`, each has its table ready to draw, in place of its views.
   */
  async *steps(
    options: Cancel & { viewer?: Seat; frames?: boolean } = {},
  ): AsyncGenerator<Step, void> {
    const { viewer, frames } = options;
    const request = { source: this.#source, viewer, frames, pageSize: PAGE_SIZE, pageToken: "" };
    do {
      const page = await this.#call(options, (call) =>
        this.#link.replayRpc.listSteps(request, call),
      );
      yield* page.steps;
      request.pageToken = page.nextPageToken;
    } while (request.pageToken);
  }

  /** What happened in a step, and whether `action` would have been legal for `seat` there. */
  async explain(
    sequence: number,
    options: Cancel & { viewer?: Seat; action?: SeatAction | string; seat?: Seat } = {},
  ): Promise<ExplainStepResponse> {
    const { viewer, seat } = options;
    const action =
      typeof options.action === "string" ? parseAction(options.action) : options.action;
    const request = { source: this.#source, sequence, viewer, action, seat };
    return this.#call(options, (call) => this.#link.replayRpc.explainStep(request, call));
  }

  /** What each decision cost, of one seat or round or of all. The reply holds every page. */
  async review(
    options: Cancel & { seat?: Seat; round?: number } = {},
  ): Promise<ReviewMovesResponse> {
    const request = {
      source: this.#source,
      seat: options.seat,
      round: options.round,
      pageToken: "",
    };
    const decisions: Decision[] = [];
    for (;;) {
      const page = await this.#call(options, (call) =>
        this.#link.replayRpc.reviewMoves(request, call),
      );
      decisions.push(...page.decisions);
      if (!page.nextPageToken) return { ...page, decisions };
      request.pageToken = page.nextPageToken;
    }
  }

  /** The legal moves of the seat on turn after step `sequence`, or after the last, best first. */
  suggest(options: Cancel & { sequence?: number } = {}): Promise<SuggestMoveResponse> {
    const request = { source: this.#source, sequence: options.sequence };
    return this.#call(options, (call) => this.#link.replayRpc.suggestMove(request, call));
  }

  #call<T>({ signal }: Cancel, send: (call: RpcOptions) => Promise<T>): Promise<T> {
    return this.#link.call({ signal }, (call) => send({ ...call, timeoutMs: WORK_TIMEOUT_MS }));
  }
}
