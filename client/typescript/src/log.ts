/** A match's log as far as this client has checked it, and the receipts that pin it. */

import { equals, fromBinary } from "@bufbuild/protobuf";
import { bytesToHex } from "@noble/hashes/utils.js";
import { type Verify, equalBytes, hash, receiptText, verifier } from "./crypto.js";
import { Contradiction, StichError } from "./errors.js";
import { Fairness } from "./fairness.js";
import { Finding, ensure } from "./finding.js";
import { type MatchEvent, MatchEventSchema } from "./gen/stich/v1/event_pb.js";
import { MatchResultSchema, MatchStatus, type Player } from "./gen/stich/v1/match_pb.js";
import { type Receipt, ReceiptSchema } from "./gen/stich/v1/record_pb.js";
import type { WatchResponse } from "./gen/stich/v1/service_pb.js";
import type { View } from "./gen/stich/v1/view_pb.js";
import type { Sentence } from "./gen/stich/v1/words_pb.js";
import { checkNoSurplus } from "./wire.js";

/** The newest edition of the rules and events that this package can check. */
export const RULES_VERSION = 2;

/** What this client has checked for itself. */
export interface Verified {
  /** The key that signs this match's receipts. */
  serverKey: Uint8Array;
  /** The server's signature under the hash chain of all events up to the view. */
  receipt: Receipt;
  /** How many finished rounds were dealt as the committed secret and the cuts demand. */
  deals: number;
  /** Whether the log has this player's cut, so that nobody could choose those deals. */
  ownCut: boolean;
}

/** Further checks of each event. Throws a `Finding`. */
type Inspect = (event: MatchEvent) => void;

export class Log {
  readonly events: MatchEvent[] = [];
  /** The server's words on those events, which nothing vouches for. */
  readonly sentences: Sentence[] = [];
  readonly #hashes: Uint8Array[] = [];
  fairness: Fairness | undefined;
  #verify: Verify | undefined;
  /** The latest receipt for events that have been checked. */
  #reached: Receipt | undefined;
  /** Receipts for events that have yet to be seen, by sequence. */
  readonly #ahead = new Map<number, Receipt>();
  #contradiction: Contradiction | undefined;

  constructor(
    readonly matchId: string,
    /** Where it is not known beforehand, the first event gives it. */
    public serverKey: Uint8Array | undefined,
    private readonly inspect?: Inspect,
    readonly checkedUpTo = 0,
  ) {}

  get head(): number {
    return this.events.length;
  }

  /** The last event that is both checked and covered by a receipt. */
  get reached(): number {
    return this.#reached?.sequence ?? 0;
  }

  /** The receipts that are worth keeping, the latest last. */
  get receipts(): Receipt[] {
    const ahead = [...this.#ahead.values()].sort((a, b) => a.sequence - b.sequence);
    return this.#reached ? [this.#reached, ...ahead] : ahead;
  }

  hashOf(sequence: number): Uint8Array | undefined {
    return this.#hashes[sequence - 1];
  }

  /**
   * Runs checks. The first that fails ends all trust: it is thrown with the evidence, now and from
   * every later call.
   */
  check<T>(checks: () => T, shown: { receipt?: Receipt; encodedEvent?: Uint8Array } = {}): T {
    this.throwIfContradicted();
    try {
      return checks();
    } catch (error) {
      if (!(error instanceof Finding)) throw error;
      this.#contradiction = new Contradiction(error.message, {
        matchId: this.matchId,
        serverKey: this.serverKey,
        receipts: [...this.receipts, ...(shown.receipt ? [shown.receipt] : [])],
        encodedEvent: shown.encodedEvent,
      });
      throw this.#contradiction;
    }
  }

  contradict(finding: string): never {
    return this.check(() => {
      throw new Finding(finding);
    });
  }

  throwIfContradicted(): void {
    if (this.#contradiction) throw this.#contradiction;
  }

  /** Checks a message of a stream that has so far brought the events up to `after`. */
  receive(message: WatchResponse, after: number): void {
    const { events, encodedEvents, view, receipt } = message;
    this.check(() => {
      ensure(events.length === encodedEvents.length, "events come without their exact bytes");
    });
    // Another stream on this log may have brought some already.
    this.sentences.push(...message.sentences.filter((it) => it.sequence > this.head));
    for (const [index, encodedEvent] of encodedEvents.entries()) {
      const shown = events[index];
      this.check(() => this.#append(encodedEvent, shown, after + index + 1), {
        receipt,
        encodedEvent,
      });
    }
    if (!view) return;
    const sequence = after + events.length;
    this.check(
      () => {
        ensure(this.fairness, "a view comes before the first event");
        ensure(receipt?.sequence === sequence, `event ${sequence} comes without its receipt`);
        this.hold(receipt);
        this.#checkView(view, receipt);
      },
      { receipt },
    );
  }

  /** Keeps a receipt, which the log must fit now or when it gets that far. */
  hold(receipt: Receipt): void {
    const { sequence } = receipt;
    if (this.receipts.some((held) => equals(ReceiptSchema, held, receipt))) return;
    this.check(
      () => {
        ensure(receipt.matchId === this.matchId, "a receipt is for another match");
        // A receipt from a seat's store may come before the key does.
        if (this.serverKey) this.#checkSignature(receipt, this.serverKey);
        const known = this.hashOf(sequence) ?? this.#ahead.get(sequence)?.hash ?? receipt.hash;
        ensure(
          equalBytes(known, receipt.hash),
          `the receipt for event ${sequence} is for another history than the one shown`,
        );
      },
      { receipt },
    );
    if (sequence > this.head) this.#ahead.set(sequence, receipt);
    else if (sequence > this.reached) this.#reached = receipt;
  }

  #checkSignature(receipt: Receipt, serverKey: Uint8Array): void {
    this.#verify ??= verifier(serverKey);
    ensure(
      this.#verify?.(receiptText(receipt), receipt.signature),
      `the receipt for event ${receipt.sequence} is not signed by the match's server key`,
    );
  }

  #append(encoded: Uint8Array, shown: MatchEvent | undefined, sequence: number): void {
    const event = decodeEvent(encoded);
    if (sequence === 1) checkVersion(event);
    checkNoSurplus(MatchEventSchema, encoded, `event ${sequence}`);
    const eventHash = hash("event", encoded);
    ensure(event.sequence === sequence, `event ${event.sequence} comes in place of ${sequence}`);
    ensure(
      shown && equals(MatchEventSchema, event, shown),
      `event ${sequence} is not what its bytes say`,
    );
    const promised = this.#ahead.get(sequence);
    ensure(
      equalBytes(this.hashOf(sequence) ?? promised?.hash ?? eventHash, eventHash),
      `event ${sequence} is not the one that the server has shown and signed before`,
    );
    // Another stream on this log has brought it already.
    if (sequence <= this.head) return;

    ensure(
      equalBytes(event.previousHash, this.hashOf(sequence - 1) ?? new Uint8Array()),
      `event ${sequence} does not continue the chain of the events before`,
    );
    if (this.fairness) this.fairness.apply(event);
    else this.#begin(event);
    this.inspect?.(event);
    this.events.push(event);
    this.#hashes.push(eventHash);
    if (promised) this.#reached = promised;
    this.#ahead.delete(sequence);
  }

  #begin({ cause }: MatchEvent): void {
    ensure(cause.case === "created", "the first event does not create a match");
    const { matchId, serverKey } = cause.value;
    ensure(matchId === this.matchId, "the log is another match's");
    ensure(
      equalBytes(this.serverKey ?? serverKey, serverKey),
      `the log names another server key, ${bytesToHex(serverKey)}`,
    );
    this.serverKey = serverKey;
    this.#verify ??= verifier(serverKey);
    ensure(this.#verify, "the server key is no sound Ed25519 key");
    for (const receipt of this.#ahead.values()) this.#checkSignature(receipt, serverKey);
    this.fairness = new Fairness(cause.value, this);
  }

  /** A view is not signed, so whatever a client acts on must agree with the events. */
  #checkView(view: View, { sequence, hash }: Receipt): void {
    ensure(
      view.matchId === this.matchId && view.sequence === sequence && equalBytes(view.hash, hash),
      `the view is not that of event ${sequence}`,
    );
    ensure(view.turn === this.events[sequence - 1]?.turn, "the view has the wrong seat on turn");
    ensure(
      !view.legalMoves.length || view.viewer === view.turn,
      "the view offers moves out of turn",
    );
    // Another stream may have moved the log on. A view from before its last event is not the end.
    const result = sequence === this.head ? this.fairness?.result : undefined;
    const isOver = view.status === MatchStatus.OVER;
    ensure(
      result
        ? isOver && view.result && equals(MatchResultSchema, view.result, result)
        : !isOver && !view.result,
      "the view and the events disagree on how the match has ended",
    );
    if (sequence < this.head || !this.fairness) return;
    const { cutsDue, players, rounds } = this.fairness;
    ensure(
      view.cutsDue.every((seat) => cutsDue.includes(seat)),
      "the view asks for a cut, but the events show none to be due",
    );
    ensure(
      whoSits(view.players) === whoSits(players),
      "the view and the events disagree on the players",
    );
    ensure(view.round === rounds.current, "the view and the events disagree on the round");
    // A view does not count deals for more rounds than the match can have.
    const [given, counted] = [rounds.openDeals.length, view.openDealCount];
    ensure(
      Math.min(given, Math.max(view.round, 1)) <= counted && counted <= given,
      "the view and the events disagree on the open deals",
    );
  }
}

/** It comes first, and is no contradiction: under other rules, what fails a check may be honest. */
function checkVersion({ cause }: MatchEvent): void {
  const version = cause.case === "created" ? cause.value.rulesVersion : 1;
  if (version >= 1 && version <= RULES_VERSION) return;
  const problem = `the match has rules version ${version}, which this client cannot check`;
  throw new StichError("VERSION_UNKNOWN", problem);
}

/** Without `bot`, since a view shows the bot that has taken over a seat. */
function whoSits(players: Player[]): string {
  return JSON.stringify(players.map((it) => [it.seat, it.name, bytesToHex(it.publicKey)]));
}

export function decodeEvent(encoded: Uint8Array): MatchEvent {
  try {
    return fromBinary(MatchEventSchema, encoded);
  } catch {
    throw new Finding("an event cannot be decoded");
  }
}
