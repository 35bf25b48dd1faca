/** What a player keeps in order to come back to a seat, and where. */

import { SeatStoreError } from "./errors.js";
import type { Seat } from "./gen/stich/v1/cards_pb.js";
import type { Honorific } from "./gen/stich/v1/match_pb.js";
import type { Receipt } from "./gen/stich/v1/record_pb.js";
import { FORMAT, type Json, VERSION, decode, encode } from "./seat-form.js";

/** Keeps one seat's text. It holds the player's key and token, so it is a secret. */
export interface SeatStore {
  /** Names the store in error messages. */
  readonly name: string;
  /** `undefined` where nothing is kept. */
  load(): Promise<string | undefined>;
  /** Replaces the text as a whole, and resolves once it is durable. */
  save(text: string): Promise<void>;
  remove(): Promise<void>;
}

/** Saved before the join is sent, so that the very same request can be sent again. */
export interface Saved {
  matchId: string;
  requestId: string;
  /** Empty for the reserved one. */
  name: string;
  honorific: Honorific;
  /** The seat asked for and, once there is a `seatToken`, the seat taken. */
  seat: Seat;
  /** What the join is sent with. Empty for nothing, and `undefined` where that is not known. */
  joinToken: string | undefined;
  entropy: Uint8Array;
  secretKey: Uint8Array;
  seatToken: string | undefined;
  serverKey: Uint8Array | undefined;
  receipts: Receipt[];
  /** The signatures up to this event have been checked, and a receipt pins them. */
  checkedUpTo: number;
}

export function memoryStore(): SeatStore {
  let kept: string | undefined;
  const keep = (text?: string) => {
    kept = text;
    return Promise.resolve();
  };
  return { name: "memory", load: () => Promise.resolve(kept), save: keep, remove: keep };
}

export async function save(store: SeatStore, saved: Saved): Promise<void> {
  await store.save(encode(saved));
}

/** Refuses whatever is not a seat in this match, so that it is never overwritten. */
export async function load(store: SeatStore, matchId: string): Promise<Saved | undefined> {
  const text = (await store.load())?.trim();
  if (!text) return undefined;
  const refuse = (problem: string) => new SeatStoreError(`${store.name} ${problem}.`);
  const json = objectIn(text);
  if (json?.format === "stich.v1 python seat") {
    throw refuse("holds a seat in the Python client's older form: open it with that client first");
  }
  if (json?.format !== FORMAT) throw refuse("holds something other than a seat");
  if (json.version !== VERSION) throw refuse("holds a seat from another version of this library");
  let saved;
  try {
    saved = decode(json);
  } catch (error) {
    throw refuse(`holds a damaged seat: ${error instanceof Error ? error.message : "unreadable"}`);
  }
  if (saved.matchId !== matchId) throw refuse(`holds a seat in another match, ${saved.matchId}`);
  return saved;
}

function objectIn(text: string): Json | undefined {
  try {
    return (JSON.parse(text) as Json | null) ?? undefined;
  } catch {
    return undefined;
  }
}
