/** The client for Node: plain gRPC, and a seat kept in a file. */

import { createGrpcTransport } from "@connectrpc/connect-node";
import { randomUUID } from "node:crypto";
import { open, readFile, rename, rm } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { Client } from "./client.js";
import { SeatStoreError } from "./errors.js";
import { type ClientOptions, baseUrl } from "./retry.js";
import type { SeatStore } from "./saved.js";

export * from "./index.js";

/** Connects on first use. An idle connection does not keep the process alive. */
export function connect(server = "http://127.0.0.1:50051", options: ClientOptions = {}): Client {
  // Without pings, a call would be sent again on the connection that has died.
  const pings = { pingIntervalMs: 4_000, pingTimeoutMs: 8_000 };
  const transport = createGrpcTransport({ baseUrl: baseUrl(server), ...pings });
  return new Client(transport, options);
}

/** Keeps a seat in a file that only its owner can read. A crash leaves the old text or the new. */
export function fileStore(path: string): SeatStore {
  const file = resolve(path);
  const failure = (verb: string, cause: unknown) => {
    const problem = cause instanceof Error ? cause.message : String(cause);
    return new SeatStoreError(`Cannot ${verb} the seat in ${path}: ${problem}`, { cause });
  };
  return {
    name: path,
    async load() {
      try {
        return await readFile(file, "utf8");
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
        throw failure("read", error);
      }
    },
    async save(text) {
      const draft = `${file}.${randomUUID()}.tmp`;
      try {
        await sync(draft, "wx", text);
        await rename(draft, file);
        // Windows cannot open a folder, and journals the rename itself.
        if (process.platform !== "win32") await sync(dirname(file), "r");
      } catch (error) {
        await rm(draft, { force: true }).catch(() => undefined);
        throw failure("save", error);
      }
    },
    remove: () => rm(file, { force: true }),
  };
}

async function sync(path: string, flags: string, text?: string): Promise<void> {
  const handle = await open(path, flags, 0o600);
  try {
    if (text !== undefined) await handle.writeFile(text);
    await handle.sync();
  } finally {
    await handle.close();
  }
}
