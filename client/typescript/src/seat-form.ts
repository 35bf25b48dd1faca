/** A seat as JSON: the form that all of Stich's clients share, and this library's older one. */

import { create, fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { equalBytes } from "./crypto.js";
import { Seat } from "./gen/stich/v1/cards_pb.js";
import { ReceiptSchema } from "./gen/stich/v1/record_pb.js";
import { JoinMatchRequestSchema, JoinMatchResponseSchema } from "./gen/stich/v1/service_pb.js";
import { commitments, joinRequest } from "./identity.js";
import type { Saved } from "./saved.js";

export const FORMAT = "stich-client seat";
export const VERSION = 1;

export type Json = Partial<Record<string, JsonValue>>;

export function encode(saved: Saved): string {
  const { seat, seatToken } = saved;
  const reply = create(JoinMatchResponseSchema, seatToken ? { seat, seatToken } : {});
  const receipts = saved.receipts.map((receipt) => toJson(ReceiptSchema, receipt));
  const json = {
    format: FORMAT,
    version: VERSION,
    request: toJson(JoinMatchRequestSchema, joinRequest(saved)),
    entropy: bytesToHex(saved.entropy),
    signing_key: bytesToHex(saved.secretKey),
    reply: toJson(JoinMatchResponseSchema, reply),
    receipt: receipts[0] ?? {},
    receipts,
    server_key: saved.serverKey && bytesToHex(saved.serverKey),
    invitation: seatToken ? undefined : saved.joinToken,
    checked_up_to: saved.checkedUpTo,
  };
  return JSON.stringify(json, undefined, 2) + "\n";
}

/** Throws where a field is wrong. Both forms have the same `format` and `version`. */
export function decode(json: Json): Saved {
  return "secretKey" in json ? older(fieldsOf(json)) : shared(fieldsOf(json));
}

function shared({ text, number, key, object, list, optional }: Fields): Saved {
  const request = fromJson(JoinMatchRequestSchema, object("request"));
  const reply = fromJson(JoinMatchResponseSchema, object("reply"));
  const receipts = [object("receipt"), ...(optional("receipts", list) ?? [])];
  const saved = {
    matchId: request.matchId,
    requestId: request.requestId,
    name: request.name,
    honorific: request.honorific,
    seat: request.seat || reply.seat,
    joinToken: optional("invitation", text),
    entropy: key("entropy"),
    secretKey: key("signing_key"),
    seatToken: reply.seatToken || undefined,
    serverKey: optional("server_key", key),
    receipts: receipts.map((it) => fromJson(ReceiptSchema, it)).filter((it) => it.sequence > 0),
    checkedUpTo: optional("checked_up_to", number) ?? 0,
  };
  const { publicKey, cutHash } = commitments(saved);
  if (!equalBytes(publicKey, request.publicKey) || !equalBytes(cutHash, request.cutHash)) {
    throw new Error("its secrets do not fit its request");
  }
  return saved;
}

function older({ text, number, key, list, optional }: Fields): Saved {
  return {
    matchId: text("matchId"),
    requestId: text("requestId"),
    name: text("name"),
    honorific: number("honorific"),
    seat: number("seat") in Seat ? number("seat") : bad("seat"),
    joinToken: optional("joinToken", text) ?? "",
    entropy: key("entropy"),
    secretKey: key("secretKey"),
    seatToken: optional("seatToken", text),
    serverKey: optional("serverKey", key),
    receipts: list("receipts").map((it) => fromJson(ReceiptSchema, it)),
    // Its own mark stands for the player's signatures alone.
    checkedUpTo: 0,
  };
}

type Fields = ReturnType<typeof fieldsOf>;

function fieldsOf(json: Json) {
  const text = (field: string) => (typeof json[field] === "string" ? json[field] : bad(field));
  return {
    text,
    number: (field: string) => (typeof json[field] === "number" ? json[field] : bad(field)),
    key: (field: string) =>
      /^[0-9a-f]{64}$/.test(text(field)) ? hexToBytes(text(field)) : bad(field),
    object: (field: string) => (typeof json[field] === "object" ? json[field] : bad(field)),
    list: (field: string) => (Array.isArray(json[field]) ? json[field] : bad(field)),
    optional: <T>(field: string, read: (field: string) => T) =>
      field in json ? read(field) : undefined,
  };
}

function bad(field: string): never {
  throw new Error(`${field} is missing or wrong`);
}
