/** Finds bytes that decoding drops, about which two readers of one event could disagree. */

import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { WireType } from "@bufbuild/protobuf/wire";
import { ensure } from "./finding.js";

/** Whether a varint, read as a signed 64-bit number, fits a type. */
type Width = (value: bigint) => boolean;

const unsigned32: Width = (it) => BigInt.asUintN(32, it) === it;
const WIDTHS: Partial<Record<ScalarType, Width>> = {
  [ScalarType.BOOL]: (it) => it === 0n || it === 1n,
  [ScalarType.UINT32]: unsigned32,
  [ScalarType.SINT32]: unsigned32,
  [ScalarType.INT32]: (it) => BigInt.asIntN(32, it) === it,
  [ScalarType.INT64]: () => true,
};
const UTF8 = new TextDecoder("utf-8", { fatal: true });

/** `at` names the event in a finding. */
export function checkNoSurplus(message: DescMessage, bytes: Uint8Array, at: string): void {
  const reader = new Reader(bytes, at);
  const given = new Set<string>();
  while (reader.hasMore) {
    const key = reader.number(unsigned32);
    const field = message.fields.find((it) => it.number === key >>> 3);
    ensure(field, `${at} has an unknown field`);
    const [slot, isList] = [(field.oneof ?? field).name, field.fieldKind === "list"];
    ensure(isList || !given.has(slot), `${at} gives its ${slot} more than once`);
    given.add(slot);
    const [wireType, width] = [key & 7, widthOf(field)] as [WireType, Width | undefined];
    if (wireType === WireType.Varint && width) {
      reader.number(width);
      continue;
    }
    const isDelimited = wireType === WireType.LengthDelimited && (isList || !width);
    ensure(isDelimited, `${at} gives its ${field.name} the wrong wire type`);
    const body = reader.take(reader.number(unsigned32));
    if (field.message) checkNoSurplus(field.message, body, at);
    else if (width) for (const packed = new Reader(body, at); packed.hasMore;) packed.number(width);
    else if (field.scalar === ScalarType.STRING)
      ensure(isUtf8(body), `${at} has text that is no UTF-8`);
  }
}

function widthOf(field: DescField): Width | undefined {
  const scalar = field.enum ? ScalarType.INT32 : field.scalar;
  return scalar && WIDTHS[scalar];
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    UTF8.decode(bytes);
    return true;
  } catch {
    return false;
  }
}

class Reader {
  #position = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly at: string,
  ) {}

  get hasMore(): boolean {
    return this.#position < this.bytes.length;
  }

  take(count: number): Uint8Array {
    ensure(this.#position + count <= this.bytes.length, `${this.at} is cut short`);
    return this.bytes.subarray(this.#position, (this.#position += count));
  }

  number(fits: Width): number {
    let value = 0n;
    for (let shift = 0n, byte = 0x80; byte >= 0x80 && value >> 64n === 0n; shift += 7n) {
      byte = this.take(1)[0] ?? 0;
      ensure(byte || !shift, `${this.at} has a number that is padded`);
      value |= BigInt(byte & 0x7f) << shift;
    }
    ensure(
      value >> 64n === 0n && fits(BigInt.asIntN(64, value)),
      `${this.at} has a number that is wider than its field`,
    );
    return Number(value);
  }
}
