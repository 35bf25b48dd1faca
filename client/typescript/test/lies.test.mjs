// The real server, made to lie: its traffic is changed on the way, or its data is set back.
import { ConnectError } from "@connectrpc/connect";
import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { after, test } from "node:test";
import { ed25519 } from "@noble/curves/ed25519.js";
import { Ending, Seat, connect, fileStore, parseAction } from "stich-client/node";
import {
  BAUERNHEINRICH,
  Server,
  THREE_BOTS,
  firstMove,
  onStream,
  scratch,
  until,
} from "./support.mjs";

const server = await new Server().start();
after(() => server.kill());
const client = connect(server.url);

const contradiction = (finding) => ({ name: "Contradiction", finding });

async function playThrough(hooks, options = THREE_BOTS) {
  const { matchId } = await client.createMatch(BAUERNHEINRICH, options);
  return (await server.tampered(hooks).join(matchId, { name: "Anna" })).play(firstMove);
}

const editMessages = (edit) =>
  onStream(async function* (messages) {
    for await (const message of messages) yield (edit(message), message);
  });

for (const [field, value, finding] of [
  ["publicKey", ed25519.keygen().publicKey, /does not have this player's join/],
  ["cutHash", new Uint8Array(32), /does not have this player's join/],
  ["cutHash", new Uint8Array(), /does not have this player's join|dealt before/],
  ["name", "Mallory", /not the join that this player sent/],
]) {
  test(`a join with another ${field} (${value.length} long) is found out before any action`, async () => {
    const JoinMatch = (request, next) =>
      next({ ...request, message: { ...request.message, [field]: value } });
    await assert.rejects(
      playThrough({ JoinMatch, Act: () => assert.fail("acted") }),
      contradiction(finding),
    );
  });
}

test("a cut that is asked for early is not revealed", async () => {
  const Watch = editMessages(({ view }) => view.cutsDue.push(Seat.NORTH));
  const playing = playThrough({ Watch, Act: () => assert.fail("revealed") }, { bots: [{}, {}] });
  await assert.rejects(playing, contradiction(/asks for a cut/));
});

for (const [part, edit] of [
  ["players", (view) => (view.players[1].name = "Mallory")],
  ["round", (view) => (view.round = 1)],
  ["open deals", (view) => (view.openDealCount = 1)],
]) {
  test(`a view that misstates the ${part} is found out`, async () => {
    const Watch = editMessages(({ view }) => edit(view));
    const playing = playThrough({ Watch, Act: () => assert.fail("acted") });
    await assert.rejects(playing, contradiction(new RegExp(`disagree on the ${part}`)));
  });
}

test("a view with a result that the log lacks is not taken for the end", async () => {
  const Watch = editMessages(({ view }) => (view.result = { standings: [] }));
  await assert.rejects(playThrough({ Watch }), contradiction(/how the match has ended/));
});

test("a view that offers moves out of turn is found out", async () => {
  const Watch = editMessages(({ view }) => view.legalMoves.push(parseAction("take")));
  await assert.rejects(playThrough({ Watch }), contradiction(/moves out of turn/));
});

test("no cut is revealed without a good receipt", async () => {
  for (const edit of [(it) => (it.receipt = undefined), (it) => (it.receipt.signature[0] ^= 1)]) {
    const playing = playThrough({ Watch: editMessages(edit), Act: () => assert.fail("revealed") });
    await assert.rejects(playing, contradiction(/receipt/));
  }
});

for (const reason of ["STALE", "MATCH_OVER", "CUT_DOES_NOT_FIT"]) {
  test(`a cut that is refused with ${reason} is not sent again`, async () => {
    let cuts = 0;
    const Act = () => (
      cuts++,
      Promise.reject(new ConnectError("no", 10, { "stich-reason": reason }))
    );
    await assert.rejects(playThrough({ Act }), contradiction(/has seen this player's cut/));
    assert.equal(cuts, 1);
  });
}

test("a cut that comes too late for an aborted match is no contradiction", async () => {
  const { matchId, hostToken: token } = await client.createMatch(BAUERNHEINRICH, THREE_BOTS);
  const Act = (request, next) => client.abortMatch(matchId, { token }).then(() => next(request));
  const session = await server.tampered({ Act }).join(matchId, { name: "Anna" });
  assert.equal((await session.play(firstMove)).ending, Ending.ABORTED);
});

test("after a restart of the player, the cut has the same `after`", async () => {
  const { matchId } = await client.createMatch(BAUERNHEINRICH, { bots: [{}, {}] });
  const store = fileStore(scratch("seat.json"));
  const stop = new AbortController();
  const afters = [];
  const Act = (request, next) => {
    afters.push(request.message.after);
    if (afters.length > 1) return next(request);
    stop.abort();
    return Promise.reject(new ConnectError("swallowed"));
  };
  const join = () => server.tampered({ Act }).join(matchId, { name: "Anna", store });
  const [anna, ben] = [await join(), await client.join(matchId, { name: "Ben" })];
  await assert.rejects(anna.play(firstMove, stop), { name: "AbortError" });
  await until(ben.updates(), (view) => view.cutsDue.length === 1);
  await until((await join()).updates(), (view) => view.round === 1);
  assert.deepEqual(afters, [5, 5]);
});

test("an action must come back as it was sent, with its receipt", async () => {
  let earlier;
  const Act = async (request, next) => {
    const response = await next(request);
    return (earlier ??= response);
  };
  await assert.rejects(playThrough({ Act }), contradiction(/not the action that this player sent/));
});

test("a server with another key than the trusted one is refused", async () => {
  const { matchId } = await client.createMatch(BAUERNHEINRICH, THREE_BOTS);
  const session = await client.join(matchId, {
    name: "Anna",
    serverKey: ed25519.keygen().publicKey,
  });
  await assert.rejects(session.play(firstMove), contradiction(/another server key/));
});

test("a history that is set back, and then forked, contradicts the saved receipt", async (t) => {
  const own = await new Server().start();
  t.after(() => own.kill());
  const client = connect(own.url);
  const { matchId, hostToken: token } = await client.createMatch(BAUERNHEINRICH);
  const store = fileStore(scratch("seat.json"));
  const session = await client.join(matchId, { name: "Anna", store });
  const backup = scratch("backup");
  await own.kill();
  cpSync(own.data, backup, { recursive: true });
  await own.start();
  await client.addBot(matchId, Seat.EAST, { token });
  await until(session.updates(), (view) => view.players.length === 2);
  const { receipt } = session;
  await own.kill();
  rmSync(own.data, { recursive: true });
  own.data = backup;
  await own.start();

  const again = async () => (await client.resume(matchId, store)).play(firstMove);
  await assert.rejects(session.play(firstMove), contradiction(/SEQUENCE_AHEAD/));
  await assert.rejects(again(), contradiction(/the log ends at event 2/));
  await client.join(matchId, { name: "Ben" });
  await assert.rejects(again(), (error) => {
    assert.match(error.finding, /not the one that the server has shown and signed before/);
    assert.deepEqual(error.evidence.receipts[0], receipt);
    assert.match(error.message, /receipt: \{"matchId"/);
    return true;
  });
});
