/** A seat in a match: it cuts, signs, checks and remembers. */

import { create, equals } from "@bufbuild/protobuf";
import type { Client, JoinOptions } from "./client.js";
import { equalBytes, hash } from "./crypto.js";
import { SeatStoreError, StichError } from "./errors.js";
import { ensure } from "./finding.js";
import { type Update, follow, unlessLost } from "./follow.js";
import { type SeatAction, SeatActionSchema } from "./gen/stich/v1/action_pb.js";
import { Seat } from "./gen/stich/v1/cards_pb.js";
import { Actor, type MatchEvent } from "./gen/stich/v1/event_pb.js";
import type { MatchResult } from "./gen/stich/v1/match_pb.js";
import type { Receipt } from "./gen/stich/v1/record_pb.js";
import type { View } from "./gen/stich/v1/view_pb.js";
import { Identity } from "./identity.js";
import { Log, decodeEvent } from "./log.js";
import { type Link, isTransient, sleep } from "./retry.js";
import { type Saved, type SeatStore, load, save } from "./saved.js";
import { parseAction } from "./text.js";

/** Picks one of `view.legalMoves` or `view.sideActions`, or names it: `"7H"`, `"pass"`. */
export type Choose = (
  view: View & { legalMoves: [SeatAction, ...SeatAction[]] },
) => SeatAction | string | Promise<SeatAction | string>;

/** An action that is in the log, and the server's receipt for it. */
export interface Accepted {
  event: MatchEvent;
  receipt: Receipt;
}

interface Cancel {
  signal?: AbortSignal;
}

/** Comes from `Client.join` or `Client.resume`. */
export class Session {
  readonly #client: Client;
  readonly #link: Link;
  readonly #store: SeatStore;
  readonly #saved: Saved;
  readonly #identity: Identity;
  readonly #log: Log;
  #saving: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(client: Client, link: Link, store: SeatStore, saved: Saved) {
    this.#client = client;
    this.#link = link;
    this.#store = store;
    this.#saved = saved;
    this.#identity = new Identity(saved);
    const inspect = (event: MatchEvent) => this.#identity.inspect(event);
    this.#log = new Log(saved.matchId, saved.serverKey, inspect, saved.checkedUpTo);
    for (const receipt of saved.receipts) this.#log.hold(receipt);
  }

  get matchId(): string {
    return this.#saved.matchId;
  }

  get seat(): Seat {
    return this.#saved.seat;
  }

  /** The seat's token, for `Client.getView`. */
  get token(): string {
    return this.#saved.seatToken ?? "";
  }

  /** The latest receipt. It exposes any later change to the events up to it. */
  get receipt(): Receipt | undefined {
    return this.#log.receipts.at(-1);
  }

  /** Plays to the end of the match, calling `choose` whenever this seat is on turn. */
  async play(choose: Choose, options: Cancel = {}): Promise<MatchResult> {
    for (;;) {
      let answered = 0;
      for await (const { view } of this.updates(options)) {
        this.#throwIfRemoved(view);
        if (view.result) return view.result;
        // A view from before this seat's last action may still be on its way.
        if (!isOnTurn(view) || view.sequence < answered) continue;
        const action = await choose(view);
        try {
          answered = (await this.act(view, action, options)).event.sequence;
        } catch (error) {
          if (!(error instanceof StichError)) throw error;
          if (error.reason !== "STALE" && error.reason !== "MATCH_OVER") throw error;
          // A new stream starts with the match as it stands, whatever the old one has queued.
          break;
        }
      }
      await sleep(20, options.signal);
    }
  }

  /**
   * Follows the match to its end, across lost connections and restarts of the server. The cut is
   * made from within this loop, so the first deal waits until it, or `play`, runs. The update
   * that shows this player's removal from the table is followed by `NOT_ALLOWED`.
   */
  async *updates(options: Cancel = {}): AsyncGenerator<Update, void> {
    for await (const update of this.#follow(options)) {
      yield update;
      this.#throwIfRemoved(update.view);
      await this.#cutIfDue(options);
    }
  }

  /** Signs and sends an action in answer to `view`. Throws `STALE` if the match has moved on. */
  async act(view: View, action: SeatAction | string, options: Cancel = {}): Promise<Accepted> {
    const parsed = typeof action === "string" ? parseAction(action) : action;
    if (!(parsed as SeatAction | undefined)?.kind.case) {
      throw new TypeError('An action is one of the view\'s, or text such as "7H" or "pass".');
    }
    if (parsed.kind.case === "cut") throw new TypeError("A session makes its own cut.");
    if (view.matchId !== this.matchId) throw new TypeError("The view is of another match.");
    if (view.sequence > this.#log.head) await this.#catchUp(options);
    return this.#send(view.sequence, parsed, options);
  }

  /**
   * Gives up the seat for good. Before the table is full, that frees the seat and empties the
   * store. While cuts are due it aborts the match, and later a bot plays on.
   */
  async leave(options: Cancel = {}): Promise<void> {
    await this.#catchUp(options);
    while (this.#identity.leftAt === undefined && !this.#log.fairness?.result) {
      try {
        await this.#send(this.#log.head, parseAction("leave"), options);
      } catch (error) {
        if (!(error instanceof StichError)) throw error;
        if (error.reason !== "STALE" && error.reason !== "MATCH_OVER") throw error;
        await sleep(20, options.signal);
      }
      await this.#catchUp(options);
    }
  }

  /**
   * Opens the one rematch that all at this table share, and takes this seat in it. The name, the
   * honorific and the key stay. The rematch needs a `store` of its own.
   */
  async rematch(
    options: Pick<JoinOptions, "store" | "serverKey" | "signal"> = {},
  ): Promise<Session> {
    const { honorific, secretKey: signingKey } = this.#saved;
    const asPlayer = { token: this.token, signal: options.signal };
    const { matchId, invitation } = await this.#client.openRematch(this.matchId, asPlayer);
    return this.#client.join(matchId, {
      ...options,
      honorific,
      signingKey,
      token: invitation?.token,
    });
  }

  #throwIfRemoved({ sequence }: View): void {
    if ((this.#identity.removedAt ?? Infinity) <= sequence) {
      throw new StichError("NOT_ALLOWED", "this player has been removed from the table");
    }
  }

  async *#follow({ signal }: Cancel): AsyncGenerator<Update, void> {
    const options = { token: this.token, signal };
    for await (const update of follow(this.#link, this.#log, options, this.seat)) {
      if (this.#identity.joinedAt === undefined) {
        this.#log.contradict("the log does not have this player's join, with its key and cut");
      }
      await this.#save();
      yield update;
    }
  }

  async #catchUp(options: Cancel): Promise<void> {
    const updates = this.#follow(options);
    await updates.next();
    await updates.return();
  }

  /**
   * The cut always answers the event that filled the table, and is sent only once a receipt that
   * covers that event is durable. So no restart can lead to a second `after`, or a second table.
   */
  async #cutIfDue(options: Cancel): Promise<void> {
    const { fairness } = this.#log;
    const after = fairness?.filledAt;
    if (!after || !fairness.cutsDue.includes(this.seat)) return;
    if (this.#identity.leftAt !== undefined || this.#log.reached < after) return;
    await this.#save();
    const value = { entropy: this.#saved.entropy };
    try {
      await this.#send(after, create(SeatActionSchema, { kind: { case: "cut", value } }), options);
    } catch (error) {
      if (!(error instanceof StichError) || isTransient(error)) throw error;
      // Only the end of the match is an honest reason, and the log must show it.
      if (error.reason === "MATCH_OVER" || error.reason === "NOT_ALLOWED") {
        await this.#catchUp(options);
        if (fairness.result) return;
      }
      this.#log.contradict(`it has seen this player's cut, and refuses it with ${error.reason}`);
    }
  }

  async #send(after: number, action: SeatAction, { signal }: Cancel): Promise<Accepted> {
    const log = this.#log;
    log.throwIfContradicted();
    const seen = log.hashOf(after);
    if (!seen) throw new RangeError(`The match has no event ${after}.`);
    const signature = this.#identity.sign(after, seen, action);
    const request = { matchId: this.matchId, after, action, signature };
    const { receipt, encodedEvent } = await this.#link
      .call({ token: this.token, signal }, (call) => this.#link.rpc.act(request, call))
      .catch((error: unknown) => {
        throw unlessLost(log, error);
      });
    const accepted = log.check(
      () => {
        const event = decodeEvent(encodedEvent);
        ensure(
          receipt?.sequence === event.sequence &&
            equalBytes(receipt.hash, hash("event", encodedEvent)),
          "an action is answered without a receipt for its event",
        );
        const acted = event.cause.case === "acted" ? event.cause.value : undefined;
        ensure(
          event.sequence > after &&
            acted?.seat === this.seat &&
            acted.actor === Actor.PLAYER &&
            acted.after === after &&
            acted.action &&
            equals(SeatActionSchema, acted.action, action) &&
            equalBytes(acted.signature, signature),
          `event ${event.sequence} is not the action that this player sent`,
        );
        log.hold(receipt);
        return { event, receipt };
      },
      { receipt, encodedEvent },
    );
    await this.#save();
    return accepted;
  }

  #save(): Promise<void> {
    return this.#inTurn(async () => {
      const stored = await load(this.#store, this.matchId);
      const isOwn = stored?.requestId === this.#saved.requestId;
      const isFreed =
        (this.#identity.leftAt ?? Infinity) < (this.#log.fairness?.filledAt ?? Infinity);
      if (isFreed) {
        if (isOwn) await this.#store.remove();
        return;
      }
      if (stored && !isOwn) {
        throw new SeatStoreError(`${this.#store.name} now holds another player's seat.`);
      }
      // A second tab or program may share the store. Its receipts bind the server too, and must not be lost.
      for (const receipt of stored?.receipts ?? []) this.#log.hold(receipt);
      this.#log.throwIfContradicted();
      const { serverKey, receipts, reached: checkedUpTo } = this.#log;
      await save(this.#store, { ...this.#saved, serverKey, receipts, checkedUpTo });
    });
  }

  /** Keeps writes to the store in order. */
  #inTurn(write: () => Promise<void>): Promise<void> {
    const done = this.#saving.then(write);
    this.#saving = done.catch(() => undefined);
    return done;
  }
}

function isOnTurn(view: View): view is Parameters<Choose>[0] {
  return view.legalMoves.length > 0;
}
