// Replays and words, from the real server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Attempt_Legality, ResultUnit, Seat, Verdict, connect } from "stich-client/node";
import { BAUERNHEINRICH, ROOT, Server, THREE_BOTS, onTurn } from "./support.mjs";

const server = await new Server().start();
after(() => server.kill());
const [client, german] = [connect(server.url), connect(server.url, { language: "de" })];
const read = (name) => readFileSync(join(ROOT, "tests/cases", name));

test("a player gets each sentence once, and the same in the steps of all pages", async () => {
  const game = { case: "hardenberg", value: { maxGames: 2, threshold: 10_000 } };
  const { matchId } = await german.createMatch({ game }, THREE_BOTS);
  const session = await german.join(matchId, { name: "Anna" });
  const told = [];
  for await (const { view, sentences } of session.updates()) {
    told.push(...sentences);
    assert.equal(view.guide.moveLabels.length, view.legalMoves.length);
    if (view.legalMoves.length) await session.act(view, view.legalMoves[0]);
  }
  assert.ok(told.some((it) => it.text.startsWith("Die Partie ist aus")));

  const replay = german.replay(matchId);
  const steps = [];
  for await (const step of replay.steps({ viewer: session.seat })) steps.push(step);
  assert.ok(steps.length > 500 && steps.length === session.receipt.sequence);
  assert.deepEqual(
    steps.flatMap((it) => it.sentences),
    told,
  );
  const { verdict, trusted } = await replay.audit({ receipts: [session.receipt] });
  assert.deepEqual([verdict, trusted], [Verdict.VALID, true]);
});

test("words come only with a language", async () => {
  assert.throws(() => connect(server.url, { language: "français" }), TypeError);
  for (const [caller, localizedMessage] of [
    [german, /nicht/],
    [client, undefined],
  ]) {
    const { matchId } = await caller.createMatch(BAUERNHEINRICH, THREE_BOTS);
    const session = await caller.join(matchId, { name: "Anna" });
    const { view } = await onTurn(session);
    assert.equal(view.guide !== undefined, caller === german);
    await assert.rejects(session.act(view, "2C"), { name: "StichError", localizedMessage });
  }
});

test("a file is audited, explained, reviewed and advised on", async () => {
  const replay = client.replay(read("hardenberg.stich"));
  const { serverKey } = await replay.audit();
  assert.ok((await replay.audit({ trustedKeys: [serverKey] })).trusted);
  const { seat, attempt } = await replay.explain(9, { action: "AS" });
  assert.deepEqual([seat, attempt.legality], [Seat.SOUTH, Attempt_Legality.ILLEGAL]);
  const suggested = await replay.suggest({ sequence: 7 });
  assert.deepEqual([suggested.seat, suggested.moves.length], [Seat.EAST, 13]);
  const { decisions } = await replay.review({ seat: Seat.WEST, round: 2 });
  assert.ok(decisions.length && decisions.every((it) => it.seat === Seat.WEST && it.round === 2));
  assert.throws(() => client.replay(new ArrayBuffer(1)), TypeError);
  await assert.rejects(replay.explain(6, { viewer: "N" }), TypeError);
});

test("a review runs through its pages", async () => {
  const { decisions, unit } = await client.replay(read("hardenberg.stich")).review();
  assert.equal(unit, ResultUnit.POINTS);
  assert.ok(decisions.length > 200);
  assert.equal(new Set(decisions.map((it) => it.sequence)).size, decisions.length);
});

test("a file may hold several matches and pass 4 MiB, but not the server's limit", async () => {
  const file = (mebibytes) => {
    const padding = Buffer.alloc(mebibytes << 20, `${"#".repeat(1023)}\n`);
    return Buffer.concat([read("bauernheinrich.txt"), padding, read("hardenberg.txt")]);
  };
  const { verdict, game, matchCount } = await client.replay(file(7), { matchIndex: 1 }).audit();
  assert.deepEqual([verdict, game, matchCount], [Verdict.VALID, "hardenberg", 2]);
  await assert.rejects(client.replay(file(9)).audit(), { reason: "LIMIT_REACHED" });
});
