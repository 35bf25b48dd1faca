/** The files that someone brings to an audit. */

import { type JsonValue, fromJson } from "@bufbuild/protobuf";
import { type Receipt, ReceiptSchema } from "stich-client/web";
import { plain, t } from "../words/index.js";

/** No record is larger, and no receipt's file. */
const MOST_BYTES = 32 << 20;
const MOST_JSON_BYTES = 1 << 20;

export interface Exhibits {
  match?: { name: string; bytes: Uint8Array };
  receipts: { name: string; receipt: Receipt }[];
}

/** JSON is a receipt. What else a file is, the audit tells. */
export async function readExhibits(files: File[]): Promise<Exhibits> {
  const exhibits: Exhibits = { receipts: [] };
  for (const file of files) {
    const name = plain(file.name);
    if (file.size > MOST_BYTES) throw new Error(t.audit.tooLarge(name));
    const json = file.size <= MOST_JSON_BYTES ? objectIn(await textOf(file)) : undefined;
    if (json) exhibits.receipts.push({ name, receipt: receiptIn(json, name) });
    else if (exhibits.match) throw new Error(t.audit.oneMatch);
    else exhibits.match = { name, bytes: new Uint8Array(await file.arrayBuffer()) };
  }
  return exhibits;
}

/** Unlike `file.text()`, this heeds a byte order mark. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${plain(file.name)}: ${reader.error?.message ?? ""}`));
    reader.readAsText(file);
  });
}

function objectIn(text: string): Record<string, JsonValue> | undefined {
  try {
    return text.trimStart().startsWith("{")
      ? (JSON.parse(text) as Record<string, JsonValue>)
      : undefined;
  } catch {
    return undefined;
  }
}

/** Of a seat file, only its receipt is taken. */
function receiptIn(json: Record<string, JsonValue>, name: string): Receipt {
  try {
    const receipt = fromJson(ReceiptSchema, json.receipt ?? json);
    if (receipt.sequence > 0) return receipt;
  } catch {
    // It is refused below.
  }
  throw new Error(t.audit.noReceipt(name));
}
