// The feed of results, and deleting.
import { fromBinary } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Ending, MatchStubSchema, connect } from "stich-client/node";
import { BAUERNHEINRICH, Server, firstMove } from "./support.mjs";

/** Each test has the feed to itself. */
async function setUp(t) {
  const server = await new Server().start();
  t.after(() => server.kill());
  const [client, token] = [connect(server.url), await server.operatorToken()];
  const ended = async () => {
    const { matchId } = await client.createMatch(BAUERNHEINRICH);
    return (await client.abortMatch(matchId, { token })).matchId;
  };
  return { server, client, token, ended };
}

async function all(results) {
  const found = [];
  for await (const result of results) found.push(result);
  return found;
}

test("results go on from a cursor, and tell of a deletion", async (t) => {
  const { client, token, ended } = await setUp(t);
  const ids = [await ended(), await ended(), await ended()];
  const results = await all(client.results({ token, stopAtEnd: true }));
  assert.deepEqual(
    results.map((it) => it.match.matchId),
    ids,
  );
  const { matchId } = await client.createMatch(BAUERNHEINRICH);
  const session = await client.join(matchId, { name: "Anna" });
  await client.abortMatch(matchId, { token });
  await session.play(firstMove);
  const stub = await client.deleteMatch(matchId, { token });
  assert.equal(fromBinary(MatchStubSchema, stub).ending, Ending.ABORTED);
  const later = await all(client.results({ token, cursor: results[1].cursor, stopAtEnd: true }));
  assert.deepEqual([later[0], later.at(-1).deleted, later.at(-1).stub], [results[2], true, stub]);
  await assert.rejects(session.play(firstMove), { reason: "MATCH_DELETED" });
  await assert.rejects(client.results({ token, cursor: "elsewhere" }).next(), { field: "cursor" });
});

test("results outlast a server that is killed, and end when they are cancelled", async (t) => {
  const { server, client, token, ended } = await setUp(t);
  const stop = new AbortController();
  const results = client.results({ token, signal: stop.signal });
  assert.equal(await ended(), (await results.next()).value.match.matchId);
  const waiting = results.next();
  await server.kill();
  await server.start();
  assert.equal(await ended(), (await waiting).value.match.matchId);
  const cancelled = results.next();
  stop.abort();
  await assert.rejects(cancelled, { name: "AbortError" });
});

test("silence is no failure, but an outage is", async (t) => {
  const { server, token, ended } = await setUp(t);
  let onWait;
  const waits = () => new Promise((resolve) => (onWait = resolve));
  const WatchResults = async (request, next) => {
    const response = await next(request);
    // Each call that waits follows one that catches up.
    if (++calls % 2 === 0) setImmediate(onWait);
    return response;
  };
  let calls = 0;
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const results = server.tampered({ WatchResults }, { patienceMs: 0 }).results({ token });
  const waiting = results.next();
  await waits();
  t.mock.timers.tick(41_000);
  await Promise.race([waits(), waiting]);
  t.mock.timers.reset();
  assert.equal(calls, 4);
  assert.equal(await ended(), (await waiting).value.match.matchId);
  await server.kill();
  await assert.rejects(results.next(), { name: "Unreachable" });
});
