/** Which server this page plays on, and what the browser remembers of it. */

import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { Client, SeatStoreError, type Session, StichError } from "stich-client/web";
import type { Language } from "../words/index.js";
import { watchedFetch } from "./connection.js";
import { Memory } from "./memory.js";
import { sleep } from "./use-async.js";

export interface Site {
  /** The page's address for other people. */
  inviteUrl: string;
  /** Gives up soon: for what a person waits for. */
  client: Client;
  /** Never gives up: for a match. */
  patient: Client;
  memory: Memory;
}

/** `config.json`. With `serverPort` the server is on the page's host, and by default it is the page's. */
export interface Config {
  server?: string;
  serverPort?: number;
  inviteOrigin?: string;
}

export async function loadConfig(signal: AbortSignal): Promise<Config> {
  for (;;) {
    const reply = await watchedFetch("config.json", { signal }).catch(() => undefined);
    if (reply && reply.status < 500) return (reply.ok ? await reply.json() : {}) as Config;
    signal.throwIfAborted();
    await sleep(1000);
  }
}

export function siteOf(config: Config, language: Language): Site {
  const here = config.serverPort
    ? `http://${location.hostname}:${config.serverPort}`
    : new URL(".", location.href).href.slice(0, -1);
  const server = config.server ?? here;
  // One data folder is served on the page's port by `stich table`, and on 50051 by `scripts/table`.
  const twins = [location.origin, `http://${location.hostname}:50051`];
  const aliases = !config.server && twins.includes(server) ? twins : [];
  const origin = (isLoopback(location.href) && config.inviteOrigin) || location.origin;
  const transport = createGrpcWebTransport({ baseUrl: server, fetch: watchedFetch });
  return {
    inviteUrl: origin + location.pathname,
    client: new Client(transport, { language, patienceMs: 10_000 }),
    patient: new Client(transport, { language, patienceMs: Infinity }),
    memory: new Memory([server, ...aliases]),
  };
}

/** The seat that this browser holds there, if any. */
export async function seatIn(
  { patient, memory }: Site,
  matchId: string,
  signal: AbortSignal,
): Promise<Session | undefined> {
  try {
    return await patient.resume(matchId, memory.seat(matchId), { signal });
  } catch (error) {
    // A join that a reload cut short has been refused since, or the browser keeps nothing.
    const isWithheld = error instanceof SeatStoreError && error.cause !== undefined;
    if (error instanceof StichError || isWithheld) return undefined;
    throw error;
  }
}

export function isLoopback(url: string): boolean {
  return ["localhost", "127.0.0.1", "[::1]"].includes(new URL(url).hostname);
}

export const SiteContext = createContext<Site | undefined>(undefined);

export function useSite(): Site {
  const site = useContext(SiteContext);
  if (!site) throw new Error("There is no site around this component.");
  return site;
}
