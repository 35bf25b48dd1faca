/** Calls the WebAssembly module of `bindings/wasm`, whose `lib.rs` describes the bytes. */

import code from "stich-wasm";

export interface Reply {
  isRefusal: boolean;
  bytes: Uint8Array;
}

interface Exports {
  memory: WebAssembly.Memory;
  reserve: (length: number) => number;
  call: () => number;
}

let instance: Promise<WebAssembly.WebAssemblyInstantiatedSource> | undefined;

export async function answer(call: Uint8Array): Promise<Reply> {
  const exports = (await (instance ??= WebAssembly.instantiate(code))).instance
    .exports as unknown as Exports;
  // The memory may grow with each call, and is then another buffer.
  const buffer = (length: number) => {
    const address = exports.reserve(length) >>> 0;
    return new Uint8Array(exports.memory.buffer, address, length);
  };
  try {
    buffer(call.length).set(call);
    const length = exports.call();
    return { isRefusal: length < 0, bytes: buffer(Math.abs(length)).slice() };
  } catch (error) {
    // It has run out of memory, and may be in any state.
    instance = undefined;
    throw error;
  }
}
