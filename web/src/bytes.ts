/** Bytes as text. */

import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** `undefined` for what is not a key's 64 hex digits. */
export function keyIn(text: string): Uint8Array | undefined {
  const pairs = /^[0-9a-f]{64}$/i.exec(text.trim())?.[0].match(/../g);
  return pairs ? Uint8Array.from(pairs, (it) => parseInt(it, 16)) : undefined;
}

/** Deflated, in base64. */
export async function pack(text: string): Promise<string> {
  return base64Encode(await through(text, new CompressionStream("deflate")), "url");
}

export async function unpack(packed: string): Promise<Uint8Array> {
  return through(new Uint8Array(base64Decode(packed)), new DecompressionStream("deflate"));
}

async function through(part: BlobPart, stream: GenericTransformStream): Promise<Uint8Array> {
  const output = new Blob([part]).stream().pipeThrough<Uint8Array>(stream);
  return new Uint8Array(await new Response(output).arrayBuffer());
}
