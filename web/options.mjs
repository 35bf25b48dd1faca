// The command line of `scripts/table`. Run by itself, it only checks it: before a long build.
import { parseArgs } from "node:util";

const USAGE = `Starts the card table for the browser, with a game server behind it.

Usage: scripts/table [OPTIONS]

  --lan               Let friends on your network in. By default, only this computer
  --port PORT         The page's port [default: 5080]
  --server-port PORT  The game server's port [default: 50051]
  --data DIR          Where the game server keeps its matches [default: ./stich-data]
  --server URL        Play on this server, and start none
  -h, --help          Print this`;

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message, status = 1) {
  console.error(message);
  process.exit(status);
}

/** @returns {{lan: boolean, port: number, serverPort: number, data: string, server?: string}} */
export function readOptions() {
  try {
    const text = /** @type {const} */ ({ type: "string" });
    const { values } = parseArgs({
      options: {
        lan: { type: "boolean", default: false },
        help: { type: "boolean", short: "h" },
        port: text,
        "server-port": text,
        data: text,
        server: text,
      },
    });
    if (values.help) {
      console.log(USAGE);
      process.exit(0);
    }
    if (values.server !== undefined && (values.data ?? values["server-port"]) !== undefined) {
      throw new Error("--server starts no server, so --data and --server-port do not apply");
    }
    const server = values.server === undefined ? undefined : address(values.server);
    if (values.lan && /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])(:|\/|$)/.test(server ?? "")) {
      throw new Error("with --lan, --server needs an address that your friends can reach");
    }
    return {
      lan: values.lan,
      port: port("--port", values.port ?? "5080"),
      serverPort: port("--server-port", values["server-port"] ?? "50051"),
      data: values.data ?? "stich-data",
      server,
    };
  } catch (error) {
    fail(`${error instanceof Error ? error.message : error}\nTry scripts/table --help`, 2);
  }
}

/** @type {(flag: string, text: string) => number} */
function port(flag, text) {
  if (/^\d+$/.test(text) && Number(text) < 65536) return Number(text);
  throw new Error(`${flag}: ${JSON.stringify(text)} is no port from 0 to 65535`);
}

/** @type {(text: string) => string} */
function address(text) {
  const url = text.includes("://") ? text : `http://${text}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return new URL(url).href.replace(/\/$/, "");
  throw new Error(`--server: ${JSON.stringify(text)} is no address like http://host:50051`);
}

if (process.argv[1] === import.meta.filename) readOptions();
