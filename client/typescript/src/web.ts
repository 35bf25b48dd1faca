/** The client for browsers: gRPC-Web, and a seat kept in web storage. */

import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { Client } from "./client.js";
import { SeatStoreError } from "./errors.js";
import { type ClientOptions, baseUrl } from "./retry.js";
import type { SeatStore } from "./saved.js";

export * from "./index.js";

/** The server must have been started with `--allow-origin` and this page's origin. */
export function connect(server: string, options: ClientOptions = {}): Client {
  return new Client(createGrpcWebTransport({ baseUrl: baseUrl(server) }), options);
}

/** Keeps a seat under `key`, by default in `localStorage`. */
export function browserStore(key: string, storage?: Storage): SeatStore {
  const use = <T>(access: (storage: Storage) => T): Promise<T> => {
    try {
      return Promise.resolve(access(storage ?? localStorage));
    } catch (cause) {
      const message = `The browser's storage cannot keep the seat: ${String(cause)}`;
      return Promise.reject(new SeatStoreError(message, { cause }));
    }
  };
  return {
    name: `The browser's storage under "${key}"`,
    load: () => use((it) => it.getItem(key) ?? undefined),
    save: (text) => use((it) => it.setItem(key, text)),
    remove: () => use((it) => it.removeItem(key)),
  };
}
