// A connection that dies without a word.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createConnection, createServer } from "node:net";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import * as node from "stich-client/node";
import * as web from "stich-client/web";
import { BAUERNHEINRICH, Server } from "./support.mjs";

test("a dead connection is replaced within a usual turn", { concurrency: true }, async (t) => {
  const server = await new Server().start();
  t.after(() => server.kill());
  const client = node.connect(server.url);
  const check = (connect) => async (t) => {
    const sockets = [];
    const relay = createServer((near) => {
      const far = createConnection(new URL(server.url).port, "127.0.0.1");
      sockets.push(...[near, far].map((it) => it.on("error", () => {})));
      near.pipe(far).pipe(near);
    }).listen(0, "127.0.0.1");
    await once(relay, "listening");
    t.after(() => {
      relay.close();
      for (const socket of sockets) socket.destroy();
    });
    const { matchId } = await client.createMatch(BAUERNHEINRICH);
    const updates = connect(`127.0.0.1:${relay.address().port}`).watch(matchId);
    await updates.next();
    for (const socket of sockets) socket.unpipe();
    // Node's fetch may no longer heed its signal once its request has been collected.
    setFlagsFromString("--expose-gc");
    const collecting = setInterval(runInNewContext("gc"), 1000);
    t.after(() => clearInterval(collecting));
    const died = performance.now();
    await client.join(matchId, { name: "Ben" });
    assert.equal((await updates.next()).value.view.sequence, 2);
    await updates.return();
    const seconds = (performance.now() - died) / 1000;
    t.diagnostic(`back after ${seconds.toFixed(1)} s`);
    assert.ok(seconds < 25);
  };
  await Promise.all([t.test("gRPC", check(node.connect)), t.test("fetch", check(web.connect))]);
});
