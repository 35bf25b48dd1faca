// The real programs, from STICH_BIN or the checkout's target/debug.
import { createGrpcTransport } from "@connectrpc/connect-node";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { Client } from "stich-client/node";

export const ROOT = join(import.meta.dirname, "../../..");
export const BIN = process.env.STICH_BIN ?? join(ROOT, "target/debug");
export const BAUERNHEINRICH = { game: { case: "bauernheinrich", value: {} } };
export const HARDENBERG = { game: { case: "hardenberg", value: { maxGames: 1 } } };
export const THREE_BOTS = { bots: [{}, {}, {}] };

const scratchRoot = mkdtempSync(join(tmpdir(), "stich-test-"));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

export function scratch(name) {
  return join(mkdtempSync(join(scratchRoot, "t")), name);
}

export async function run(program, ...args) {
  return (await promisify(execFile)(join(BIN, program), args)).stdout;
}

export async function firstLine(child) {
  for await (const line of createInterface({ input: child.stdout })) return line;
  throw new Error(`${child.spawnfile} ended without a word`);
}

export async function stop(child, signal) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

/** `start` after `kill` brings it back on the same port and data. */
export class Server {
  data = scratch("data");
  address = "127.0.0.1:0";

  get url() {
    return `http://${this.address}`;
  }

  async start(...flags) {
    this.child = spawn(
      join(BIN, "stich-server"),
      ["--listen", this.address, "--data", this.data, ...flags],
      {
        stdio: ["ignore", "pipe", "inherit"],
        env: { ...process.env, STICH_LOG_LEVEL: "error" },
      },
    );
    this.address = (await firstLine(this.child)).replace("listening on ", "");
    return this;
  }

  kill() {
    return stop(this.child, "SIGKILL");
  }

  operatorToken() {
    return run("stich-server", "token", "--data", this.data);
  }

  /** A client whose calls of the named methods go through `(request, next) => response`. */
  tampered(hooks, options) {
    const interceptor = (next) => (request) =>
      hooks[request.method.name]?.(request, next) ?? next(request);
    return new Client(
      createGrpcTransport({ baseUrl: this.url, interceptors: [interceptor] }),
      options,
    );
  }
}

/** The URL of a port that hangs up on every caller. */
export async function hangingUp(t) {
  const listener = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(listener, "listening");
  t.after(() => listener.close());
  return `http://127.0.0.1:${listener.address().port}`;
}

/** A hook that passes a stream's messages through an async generator. */
export function onStream(transform) {
  return async (request, next) => {
    const response = await next(request);
    return { ...response, message: transform(response.message) };
  };
}

export const firstMove = (view) => view.legalMoves[0];

export async function until(updates, condition) {
  for await (const update of updates) if (condition(update.view)) return update;
  throw new Error("the match ended first");
}

export const onTurn = (session) => until(session.updates(), (view) => view.legalMoves.length > 0);
