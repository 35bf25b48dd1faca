/** What `build.mjs` puts in. */

declare module "stich-wasm" {
  const code: Uint8Array<ArrayBuffer>;
  export default code;
}

/** `worker.ts`, bundled. */
declare const WORKER_CODE: string;
