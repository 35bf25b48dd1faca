import { fromBinary } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { DurationSchema, durationMs } from "@bufbuild/protobuf/wkt";
import type { ConnectError } from "@connectrpc/connect";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Reason } from "./gen/stich/v1/reason_pb.js";
import type { Receipt } from "./gen/stich/v1/record_pb.js";
import { formatReceipt } from "./text.js";

/** A name from `reason.proto`, such as `"STALE"`. A newer server may send others. */
export type ReasonName = keyof typeof Reason | (string & {});

/**
 * The server refused a request. Branch on `reason`. The client itself says `VERSION_UNKNOWN` to a
 * match that it cannot check.
 */
export class StichError extends Error {
  override readonly name = "StichError";

  constructor(
    readonly reason: ReasonName,
    message: string,
    /** The field at fault, for `MALFORMED`. */
    readonly field?: string,
    /** When to try again, where waiting helps. */
    readonly retryDelayMs?: number,
    /** The refusal in words for a player, where the client has a `language`. */
    readonly localizedMessage?: string,
  ) {
    super(message);
  }
}

/** No answer came in time. The request may or may not have been carried out. */
export class Unreachable extends Error {
  override readonly name = "Unreachable";
}

/** A seat's store cannot be used. It is left as it was. */
export class SeatStoreError extends Error {
  override readonly name = "SeatStoreError";
}

export interface Evidence {
  matchId: string;
  serverKey: Uint8Array | undefined;
  /** Those that the client holds, then the one at fault, if any. */
  receipts: Receipt[];
  /** The event at fault, if any, as the server sent it. */
  encodedEvent: Uint8Array | undefined;
}

/** The server contradicted itself. The message includes the evidence. */
export class Contradiction extends Error {
  override readonly name = "Contradiction";
  declare readonly evidence: Evidence;

  constructor(
    /** What is wrong, in one sentence. */
    readonly finding: string,
    evidence: Evidence,
  ) {
    const { matchId, serverKey, receipts, encodedEvent } = evidence;
    const lines = [
      `The server contradicts itself in match ${matchId}: ${finding}.`,
      ...(serverKey ? [`server key: ${bytesToHex(serverKey)}`] : []),
      ...receipts.map((receipt) => `receipt: ${formatReceipt(receipt)}`),
      ...(encodedEvent ? [`event: ${bytesToHex(encodedEvent)}`] : []),
    ];
    super(lines.join("\n"));
    // Not enumerable, or Node would print it all a second time, byte by byte.
    Object.defineProperty(this, "evidence", { value: evidence });
  }
}

/** The refusal that an error carries. An error without one comes from the transport. */
export function refusalIn(error: ConnectError): StichError | undefined {
  const detail = (type: string) =>
    error.details.flatMap((it) => ("type" in it && it.type === type ? [it.value] : []))[0];
  const info = detail("google.rpc.ErrorInfo");
  const reason =
    error.metadata.get("stich-reason") ??
    (text(field(info, 2)) === "stich.v1" ? text(field(info, 1)) : undefined);
  if (!reason) return undefined;
  const delay = field(detail("google.rpc.RetryInfo"), 1);
  return new StichError(
    reason,
    error.rawMessage,
    text(field(field(detail("google.rpc.BadRequest"), 1), 1)),
    delay && durationMs(fromBinary(DurationSchema, delay)),
    text(field(detail("google.rpc.LocalizedMessage"), 2)),
  );
}

/** A message's first string or message field of that number. */
function field(message: Uint8Array | undefined, number: number): Uint8Array | undefined {
  const reader = new BinaryReader(message ?? new Uint8Array());
  while (reader.pos < reader.len) {
    const [found, type] = reader.tag();
    if (found === number && type === WireType.LengthDelimited) return reader.bytes();
    reader.skip(type, found);
  }
  return undefined;
}

function text(bytes: Uint8Array | undefined): string | undefined {
  return bytes && new TextDecoder().decode(bytes);
}
