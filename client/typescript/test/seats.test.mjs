// Seats that the released library, or another client, has written.
import assert from "node:assert/strict";
import { chmodSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Seat, connect, fileStore } from "stich-client/node";
import { browserStore } from "stich-client/web";
import { ROOT, Server, firstMove, run, scratch } from "./support.mjs";

const SEATS = join(ROOT, "tests/seats");
const old = JSON.parse(readFileSync(join(SEATS, "typescript.json"), "utf8"));

async function withTheOldMatch(t) {
  const server = new Server();
  cpSync(join(SEATS, "server.key"), join(server.data, "server.key"));
  chmodSync(join(server.data, "server.key"), 0o600);
  await run(
    "stich-server",
    "import",
    "--resume",
    "--data",
    server.data,
    join(SEATS, "typescript.stich"),
  );
  await server.start();
  t.after(() => server.kill());
  return { client: connect(server.url), token: await server.operatorToken() };
}

function inWebStorage() {
  const items = new Map();
  const storage = { getItem: (key) => items.get(key), setItem: (key, it) => items.set(key, it) };
  return browserStore("seat", storage);
}

const unanswered = {
  seat: 0,
  seatToken: undefined,
  joinedBy: 0,
  serverKey: undefined,
  receipts: [],
  checkedUpTo: 0,
};

for (const [where, store, change] of [
  ["in a file", fileStore(scratch("seat.json")), {}],
  ["in a browser's storage", inWebStorage(), {}],
  ["before the join was answered", fileStore(scratch("seat.json")), unanswered],
]) {
  test(`a seat that the released library kept ${where} opens`, async (t) => {
    const { client, token } = await withTheOldMatch(t);
    await store.save(JSON.stringify({ ...old, ...change }));
    const session = await client.resume(old.matchId, store);
    assert.equal(session.token, old.seatToken);
    await client.addBot(old.matchId, Seat.EAST, { token });
    const result = await session.play(firstMove);
    assert.equal(result.standings.length, 4);
    const { signing_key, request, receipt } = JSON.parse(await store.load());
    assert.deepEqual([signing_key, request.rulesVersion], [old.secretKey, undefined]);
    assert.equal(receipt.sequence, session.receipt.sequence);
    assert.deepEqual(await (await client.resume(old.matchId, store)).play(firstMove), result);
  });
}

test("a receipt that comes without the server's key binds the server all the same", async (t) => {
  const { client } = await withTheOldMatch(t);
  const store = fileStore(scratch("seat.json"));
  const [receipt] = old.receipts;
  const signature = Buffer.alloc(64).toString("base64");
  await store.save(
    JSON.stringify({ ...old, serverKey: undefined, receipts: [{ ...receipt, signature }] }),
  );
  const session = await client.resume(old.matchId, store);
  await assert.rejects(session.play(firstMove), { name: "Contradiction", finding: /not signed/ });
});

test("another client's unanswered join is kept until its invitation is given", async (t) => {
  const { client } = await withTheOldMatch(t);
  const settings = { game: { case: "bauernheinrich", value: {} }, inviteOnly: true };
  const { matchId, invitations } = await client.createMatch(settings);
  const [store, { token }] = [fileStore(scratch("seat.json")), invitations[1]];
  const first = await client.join(matchId, { name: "Anna", token, store });
  await store.save(JSON.stringify({ ...JSON.parse(await store.load()), reply: {} }));
  await assert.rejects(client.resume(matchId, store), { reason: "TOKEN_MISSING" });
  assert.equal((await client.join(matchId, { token, store })).token, first.token);
});
