// Serves the built page and, unless one is named, runs a game server. `scripts/table` starts this.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { hostname, networkInterfaces } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fail, readOptions } from "./options.mjs";

const FILES = new Map([
  ["/index.html", "text/html; charset=utf-8"],
  ["/table.js", "text/javascript; charset=utf-8"],
  ["/table.css", "text/css; charset=utf-8"],
  ["/icon.svg", "image/svg+xml"],
]);

const options = readOptions();
const host = options.lan ? "0.0.0.0" : "127.0.0.1";
/** @type {{server?: string, serverPort?: number, inviteOrigin?: string}} */
const config = {};

const port = await servePage();
const lanAddresses = Object.values(options.lan ? networkInterfaces() : {})
  .flatMap((addresses) => addresses ?? [])
  .filter(({ family, internal }) => family === "IPv4" && !internal)
  .map(({ address }) => address);
if (options.lan && lanAddresses.length === 0) fail("--lan: this computer is on no network.");
const [local, ...shared] = ["127.0.0.1", ...lanAddresses].map(originOf);
config.inviteOrigin = shared[0];

if (options.server) {
  config.server = options.server;
  await checkServer(options.server, [originOf("127.0.0.1"), ...shared]);
} else {
  const names = ["localhost", ...(options.lan ? [hostname(), `${hostname()}.local`] : [])];
  config.serverPort = await startServer(["127.0.0.1", ...lanAddresses, ...names].map(originOf));
}

// A reader that has what it wanted may close the pipe.
process.stdout.on("error", () => undefined);
console.log(`The table is at ${local}/`);
for (const origin of shared) console.log(`Friends on your network open ${origin}/`);
console.log("Ctrl-C stops it. Matches go on where they were when you start it again.");

/** @param {string} name */
function originOf(name) {
  return new URL(`http://${name}:${port}`).origin;
}

/** @returns {Promise<number>} the port */
async function servePage() {
  const page = createServer((request, response) => {
    const path = (request.url ?? "").replace(/\?.*/, "").replace(/^\/$/, "/index.html");
    const type = FILES.get(path);
    /** @type {(status: number, type: string, body: string | Buffer) => void} */
    const send = (status, type, body) => {
      const headers = { "cache-control": "no-cache", "x-frame-options": "deny" };
      response.writeHead(status, { ...headers, "content-type": type }).end(body);
    };
    if (path === "/config.json") send(200, "application/json", JSON.stringify(config));
    else if (!type) send(404, "text/plain", "There is no such page.\n");
    else {
      readFile(join(import.meta.dirname, "dist", path)).then(
        (body) => send(200, type, body),
        () => send(500, "text/plain", "The page is missing from web/dist.\n"),
      );
    }
  });
  await once(page.listen(options.port, host), "listening").catch((error) =>
    fail(`Cannot serve the page on port ${options.port} (${error.code}). Try --port.`),
  );
  return /** @type {import("node:net").AddressInfo} */ (page.address()).port;
}

/**
 * @param {string[]} origins
 * @returns {Promise<number>} the port
 */
async function startServer(origins) {
  const flags = ["--listen", `${host}:${options.serverPort}`, "--data", options.data];
  flags.push(...origins.flatMap((origin) => ["--allow-origin", origin]));
  const server = spawn(join(process.env.STICH_BIN ?? "", "stich-server"), flags, {
    stdio: ["ignore", "pipe", "inherit"],
    env: { STICH_LOG_LEVEL: "warn", ...process.env },
  });
  let isStopping = false;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      isStopping = true;
      server.kill("SIGTERM");
    });
  }
  process.on("exit", () => server.kill("SIGTERM"));
  server.on("error", (error) => fail(`Cannot start stich-server: ${error.message}`));
  server.on("exit", () => {
    if (isStopping) process.exit(0);
    const hint = " If one is running already, name it with --server, or try --server-port.";
    fail(`The game server has stopped.${config.serverPort ? "" : hint}`);
  });
  const [line] = await once(createInterface({ input: server.stdout }), "line");
  return Number(line.split(":").at(-1));
}

/**
 * Asks what a browser would ask, because a browser cannot tell the player why it was refused.
 * @param {string} server
 * @param {string[]} origins
 */
async function checkServer(server, origins) {
  for (const origin of origins) {
    const reply = await fetch(`${server}/stich.v1.MatchService/GetServerInfo`, {
      method: "OPTIONS",
      headers: { origin, "access-control-request-method": "POST" },
      signal: AbortSignal.timeout(20_000),
    }).catch((error) => fail(`Cannot reach ${server}: ${error.cause?.message ?? error.message}`));
    if (![origin, "*"].includes(reply.headers.get("access-control-allow-origin") ?? "")) {
      fail(`${server} does not admit this page. Start it with --allow-origin ${origin}`);
    }
  }
}
