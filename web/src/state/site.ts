/** Which server this page plays on, and what the browser remembers of it. */

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { type Client, connect } from "stich-client/web";
import { Memory } from "./memory.js";

export interface Site {
  server: string;
  /** The page's address for other people. */
  inviteUrl: string;
  /** Gives up soon: for what a person waits for. */
  client: Client;
  memory: Memory;
}

/** `config.json`. With `serverPort`, the server is on the page's own host. */
interface Config {
  server?: string;
  serverPort?: number;
  inviteOrigin?: string;
}

export async function loadSite(): Promise<Site> {
  const reply = await fetch("config.json");
  const config = (reply.ok ? await reply.json() : {}) as Config;
  if (!config.server && !config.serverPort) throw new Error("config.json names no server.");
  const server = config.server ?? `http://${location.hostname}:${String(config.serverPort)}`;
  const origin = (isLoopback(location.href) && config.inviteOrigin) || location.origin;
  return {
    server,
    inviteUrl: origin + location.pathname,
    client: connect(server, { patienceMs: 10_000 }),
    memory: new Memory(server),
  };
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
