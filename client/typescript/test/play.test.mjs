import { Code, ConnectError } from "@connectrpc/connect";
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { promisify } from "node:util";
import {
  Actor,
  Bot,
  Ending,
  MatchStatus,
  Seat,
  connect,
  fileStore,
  formatAction,
  formatReceipt,
} from "stich-client/node";
import {
  BAUERNHEINRICH,
  HARDENBERG,
  Server,
  THREE_BOTS,
  firstMove,
  hangingUp,
  onStream,
  onTurn,
  run,
  scratch,
  until,
} from "./support.mjs";

const server = await new Server().start();
after(() => server.kill());
const client = connect(server.url);

async function seated(settings, through = client, options = {}) {
  const { matchId } = await client.createMatch(settings, THREE_BOTS);
  return through.join(matchId, { name: "Anna", ...options });
}

async function assertAuditPasses(session) {
  const [record, receipt] = [scratch("match.stich"), scratch("receipt.json")];
  writeFileSync(record, await client.exportRecord(session.matchId));
  writeFileSync(receipt, formatReceipt(session.receipt));
  const report = await run("stich-replay", "audit", record, "--receipt", receipt, "--json");
  assert.equal(JSON.parse(report).verdict, "valid");
}

/** Carries out every other call, and loses its reply. */
function losingReplies() {
  let calls = 0;
  return async (request, next) => {
    const response = await next(request);
    if (calls++ % 2 === 0) throw new ConnectError("lost", Code.Unavailable);
    return response;
  };
}

test("a tournament is cut, signed, checked deal by deal, and passes the audit", async () => {
  const session = await seated(HARDENBERG);
  const result = await session.play(firstMove);
  assert.equal(result.ending, Ending.PLAYED_OUT);
  const { verified, view } = await until(session.updates(), () => true);
  assert.deepEqual([verified.deals, verified.ownCut], [5, true]);
  assert.equal(verified.receipt.sequence, view.sequence);
  await assertAuditPasses(session);
});

test("two players and a spectator see one match", async () => {
  const { matchId } = await client.createMatch(BAUERNHEINRICH, { bots: [{}, {}] });
  const play = async (name) => (await client.join(matchId, { name })).play(firstMove);
  const watch = async () => {
    const sequences = [];
    for await (const { view, events } of client.watch(matchId)) {
      sequences.push(...events.map((event) => event.sequence));
      if (view.result)
        assert.deepEqual(
          sequences,
          Array.from({ length: view.sequence }, (_, i) => i + 1),
        );
      if (view.result) return view.result;
      assert.ok(view.hands.every((hand) => hand.cards.length === 0));
    }
  };
  const [anna, ben, spectator] = await Promise.all([play("Anna"), play("Ben"), watch()]);
  assert.equal(anna.standings.length, 4);
  assert.deepEqual([ben, spectator], [anna, anna]);
});

test("lost replies and cut streams make nothing happen twice", async () => {
  const flaky = server.tampered({
    CreateMatch: losingReplies(),
    JoinMatch: losingReplies(),
    AddBot: losingReplies(),
    Act: losingReplies(),
    Watch: onStream(async function* (messages) {
      let count = 0;
      for await (const message of messages) {
        if (++count === 3) return;
        yield message;
      }
    }),
  });
  const created = await flaky.createMatch(BAUERNHEINRICH, { bots: [{}, {}] });
  const session = await flaky.join(created.matchId, { name: "Anna" });
  await flaky.addBot(created.matchId, Seat.EAST, { token: created.hostToken });
  let choices = 0;
  await session.play((view) => (choices++, firstMove(view)));
  const { events } = await until(client.watch(created.matchId), () => true);
  const own = events.filter(({ cause }) => cause.value.actor === Actor.PLAYER);
  assert.equal(own.length, choices + 1, "each choice once, and the cut");
});

test("a match goes on after the server is killed", async () => {
  const session = await seated(HARDENBERG);
  let restarted;
  await session.play(async (view) => {
    if (view.round === 2 && !restarted) {
      await server.kill();
      restarted = server.start();
    }
    return firstMove(view);
  });
  assert.ok(await restarted);
  await assertAuditPasses(session);
});

test("a move that the clock has overtaken is decided again", async () => {
  const session = await seated({ ...HARDENBERG, turnLimit: { nanos: 500_000_000 } });
  const stop = new AbortController();
  let overtaken;
  const choose = async (view) => {
    if (overtaken) stop.abort(new Error(`asked again after ${view.sequence > overtaken}`));
    else await until(client.watch(view.matchId), (now) => now.sequence > view.sequence);
    overtaken = view.sequence;
    return firstMove(view);
  };
  await assert.rejects(session.play(choose, stop), /asked again after true/);
});

test("a seat is kept in a private file, and resumed from it", async () => {
  const path = scratch("seat.json");
  const first = await seated(BAUERNHEINRICH, client, { store: fileStore(path) });
  const { view } = await onTurn(first);
  await first.act(view, formatAction(view.legalMoves[0]));
  assert.equal(statSync(path).mode & 0o777, 0o600);
  const second = await client.join(first.matchId, { name: "Ignored", store: fileStore(path) });
  assert.deepEqual([second.seat, second.receipt], [first.seat, first.receipt]);
  await second.play(firstMove);
  await assertAuditPasses(second);
});

test("a join whose reply never came is finished by the next run", async () => {
  const { matchId } = await client.createMatch(BAUERNHEINRICH);
  const store = fileStore(scratch("seat.json"));
  const crash = async (request, next) => {
    await next(request);
    stop.abort();
    throw new ConnectError("lost");
  };
  const stop = new AbortController();
  const options = { name: "Anna", store, signal: stop.signal };
  await assert.rejects(server.tampered({ JoinMatch: crash }).join(matchId, options), {
    name: "AbortError",
  });
  const session = await client.resume(matchId, store);
  const { view } = await until(session.updates(), () => true);
  assert.deepEqual([view.viewer, view.players.length], [Seat.NORTH, 1]);
});

test("a file that is not this match's seat is refused and left alone", async () => {
  const path = scratch("seat.json");
  const { matchId } = await seated(BAUERNHEINRICH, client, { store: fileStore(path) });
  const seat = JSON.parse(readFileSync(path, "utf8"));
  for (const [content, message] of [
    ["my shopping list", /something other than a seat/],
    [JSON.stringify({ ...seat, version: 2 }), /another version/],
    [JSON.stringify({ ...seat, entropy: "00" }), /damaged seat: entropy/],
    [JSON.stringify({ ...seat, entropy: "00".repeat(32) }), /secrets do not fit/],
    [
      JSON.stringify({ ...seat, request: { ...seat.request, matchId: "other" } }),
      /another match, other/,
    ],
    [JSON.stringify({ format: "stich.v1 python seat" }), /Python client's older form/],
  ]) {
    writeFileSync(path, content);
    const joining = client.join(matchId, { name: "Anna", store: fileStore(path) });
    await assert.rejects(joining, { name: "SeatStoreError", message });
    assert.equal(readFileSync(path, "utf8"), content);
  }
});

test("a refused join and a seat left in the lobby both free the store", async () => {
  const { matchId } = await client.createMatch(BAUERNHEINRICH, { bots: [{}] });
  const store = fileStore(scratch("seat.json"));
  const joinAs = (seat) => client.join(matchId, { name: "Anna", seat, store });
  await assert.rejects(joinAs(Seat.WEST), { name: "StichError", reason: "SEAT_TAKEN" });
  await (await joinAs(Seat.EAST)).leave();
  assert.equal((await joinAs(Seat.SOUTH)).seat, Seat.SOUTH);
});

test("a second tab neither brings back a seat that was left, nor removes the next", async () => {
  const { matchId } = await client.createMatch(BAUERNHEINRICH);
  const store = fileStore(scratch("seat.json"));
  const first = await client.join(matchId, { name: "Anna", store });
  const second = await client.resume(matchId, store);
  await first.leave();
  await until(second.updates(), () => true);
  assert.equal(await store.load(), undefined);
  const next = await client.join(matchId, { name: "Ben", store });
  await until(second.updates(), () => true);
  assert.equal((await client.resume(matchId, store)).token, next.token);
});

test("more open deals than rounds are no contradiction", async () => {
  const hand = (seat) =>
    [1, 2, 3, 4].flatMap((suit) => [6 + seat, 10 + seat].map((rank) => ({ suit, rank })));
  const deal = { hands: [1, 2, 3, 4].map((seat) => ({ seat, cards: hand(seat) })) };
  const { matchId } = await client.createMatch(
    { ...BAUERNHEINRICH, openDeals: [deal, deal] },
    THREE_BOTS,
  );
  const session = await client.join(matchId, { name: "Anna" });
  assert.equal((await onTurn(session)).view.openDealCount, 1);
});

test("a bot plays on for a player who leaves", async () => {
  const session = await seated(BAUERNHEINRICH);
  await onTurn(session);
  await session.leave();
  const result = await session.play(() => assert.fail("a seat that is left has no turn"));
  assert.equal(result.standings.length, 4);
});

test("errors carry the reason and the field", async () => {
  const session = await seated(HARDENBERG);
  const { view } = await onTurn(session);
  await assert.rejects(session.act(view, "take"), { reason: "ACTION_NOT_AVAILABLE" });
  await assert.rejects(session.act(view, view.legalMoves[99]), TypeError);
  await assert.rejects(client.join(view.matchId, { name: "" }), {
    reason: "MALFORMED",
    field: "name",
  });
  await assert.rejects(client.getView("a".repeat(26)), { reason: "MATCH_NOT_FOUND" });
  await assert.rejects(client.getView(view.matchId, { token: "x" }), { reason: "TOKEN_INVALID" });
  assert.throws(() => connect("ftp://host"), /no address/);
});

test("a stream that is dropped with its end unread lets the program end", async () => {
  const { matchId, hostToken } = await client.createMatch(BAUERNHEINRICH);
  const program = `
    import { connect } from "stich-client/node";
    const client = connect("${server.url}");
    for await (const { view } of client.watch("${matchId}")) {
      console.log((await client.abortMatch(view.matchId, { token: "${hostToken}" })).sequence);
      await new Promise((resolve) => setTimeout(resolve, 300));
      break;
    }`;
  const options = { cwd: import.meta.dirname, timeout: 30_000 };
  const ran = promisify(execFile)(
    process.execPath,
    ["--input-type=module", "-e", program],
    options,
  );
  assert.equal((await ran).stdout, "2\n");
});

test("a server that only hangs up is given up on", async (t) => {
  const url = await hangingUp(t);
  let retries = 0;
  const options = { patienceMs: 300, onRetry: () => retries++ };
  await assert.rejects(connect(url, options).getServerInfo(), { name: "Unreachable" });
  assert.ok(retries > 0);
});

test("a host invites, adds a bot, finds its matches page by page, and aborts", async () => {
  const settings = { ...BAUERNHEINRICH, listed: true, inviteOnly: true };
  const created = [];
  for (let i = 0; i < 3; i++) created.push(await client.createMatch(settings));
  const { matchId, hostToken: token, invitations } = created[0];
  await assert.rejects(client.join(matchId, { name: "Ben" }), { name: "StichError" });
  const { serverKey } = await client.getServerInfo();
  const session = await client.join(matchId, {
    name: "Ben",
    token: invitations[2].token,
    serverKey,
  });
  assert.equal(session.seat, Seat.SOUTH);
  const { players } = await client.addBot(matchId, Seat.NORTH, { token, bot: Bot.RANDOM });
  assert.equal(players[0].bot, Bot.RANDOM);
  await assert.rejects(client.addBot(matchId, Seat.NORTH, { token, bot: Bot.RANDOM }), {
    reason: "SEAT_TAKEN",
  });

  const listed = [];
  for await (const it of client.listMatches({ status: MatchStatus.WAITING, pageSize: 2 }))
    listed.push(it.matchId);
  assert.deepEqual(listed.sort(), created.map((it) => it.matchId).sort());

  await server.tampered({ AbortMatch: losingReplies() }).abortMatch(matchId, { token });
  assert.equal((await session.play(firstMove)).ending, Ending.ABORTED);
  assert.equal((await client.getView(matchId, { sequence: 1 })).players.length, 0);
});
