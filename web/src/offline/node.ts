/** `stich-audit.mjs`: the audit for Node programs, with no server and no other package. */

import { type JsonValue, fromJson } from "@bufbuild/protobuf";
import { type Receipt, ReceiptSchema, type Replay } from "stich-client/web";
import { offlineClient } from "./client.js";
import { answer } from "./module.js";

export { Seat, StichError, Verdict } from "stich-client/web";

/** The TypeScript client's `Replay`, of a record's or a transcript's bytes. */
export function replay(
  file: Uint8Array,
  options: { matchIndex?: number; language?: string } = {},
): Replay {
  return offlineClient(answer, options.language).replay(file, options);
}

/** From a receipt's file, or a seat's. */
export function parseReceipt(text: string): Receipt {
  const json = JSON.parse(text) as Record<string, JsonValue>;
  return fromJson(ReceiptSchema, json.receipt ?? json);
}
