/** What a player keeps in order to come back to a seat, and its stored form. */

import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { SeatStoreError } from "./errors.js";
import { Seat } from "./gen/stich/v1/cards_pb.js";
import type { Honorific } from "./gen/stich/v1/match_pb.js";
import { type Receipt, ReceiptSchema } from "./gen/stich/v1/record_pb.js";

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
  name: string;
  honorific: Honorific;
  /** The seat asked for and, once there is a `seatToken`, the seat taken. */
  seat: Seat;
  joinToken: string | undefined;
  entropy: Uint8Array;
  secretKey: Uint8Array;
  seatToken: string | undefined;
  /** By this event, says the server, the player had joined. */
  joinedBy: number;
  serverKey: Uint8Array | undefined;
  receipts: Receipt[];
  /** The signatures up to this event have been checked, and a receipt pins them. */
  checkedUpTo: number;
}

const FORMAT = "stich-client seat";
const VERSION = 1;

export function memoryStore(): SeatStore {
  let kept: string | undefined;
  const keep = (text?: string) => {
    kept = text;
    return Promise.resolve();
  };
  return { name: "memory", load: () => Promise.resolve(kept), save: keep, remove: keep };
}

export async function save(store: SeatStore, saved: Saved): Promise<void> {
  const json = {
    format: FORMAT,
    version: VERSION,
    ...saved,
    checksAllSeats: true,
    entropy: bytesToHex(saved.entropy),
    secretKey: bytesToHex(saved.secretKey),
    serverKey: saved.serverKey && bytesToHex(saved.serverKey),
    receipts: saved.receipts.map((receipt) => toJson(ReceiptSchema, receipt)),
  };
  await store.save(JSON.stringify(json, undefined, 2) + "\n");
}

/** Refuses whatever is not a seat in this match, so that it is never overwritten. */
export async function load(store: SeatStore, matchId: string): Promise<Saved | undefined> {
  const text = (await store.load())?.trim();
  if (!text) return undefined;
  const refuse = (problem: string) => new SeatStoreError(`${store.name} ${problem}.`);
  const json = objectIn(text);
  if (json?.format !== FORMAT) throw refuse("holds something other than a seat of this library");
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

type Json = Partial<Record<string, JsonValue>>;

function objectIn(text: string): Json | undefined {
  try {
    return (JSON.parse(text) as Json | null) ?? undefined;
  } catch {
    return undefined;
  }
}

function decode(json: Json): Saved {
  const bad = (field: string): never => {
    throw new Error(`${field} is missing or wrong`);
  };
  const text = (field: string) => (typeof json[field] === "string" ? json[field] : bad(field));
  const number = (field: string) => (typeof json[field] === "number" ? json[field] : bad(field));
  const key = (field: string) =>
    /^[0-9a-f]{64}$/.test(text(field)) ? hexToBytes(text(field)) : bad(field);
  const optional = <T>(field: string, read: (field: string) => T) =>
    field in json ? read(field) : undefined;
  const receipts = Array.isArray(json.receipts) ? json.receipts : bad("receipts");
  return {
    matchId: text("matchId"),
    requestId: text("requestId"),
    name: text("name"),
    honorific: number("honorific"),
    seat: number("seat") in Seat ? number("seat") : bad("seat"),
    joinToken: optional("joinToken", text),
    entropy: key("entropy"),
    secretKey: key("secretKey"),
    seatToken: optional("seatToken", text),
    joinedBy: number("joinedBy"),
    serverKey: optional("serverKey", key),
    // Without this mark, only the player's own signatures were checked.
    checkedUpTo: json.checksAllSeats === true ? number("checkedUpTo") : 0,
    receipts: receipts.map((receipt) => fromJson(ReceiptSchema, receipt)),
  };
}
