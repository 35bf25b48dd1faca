// The checks, against the records that a separate implementation wrote, and forgeries of them.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { createRouterTransport } from "@connectrpc/connect";
import { ed25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, numberToBytesLE } from "@noble/curves/utils.js";
import { sha512 } from "@noble/hashes/sha2.js";
import { concatBytes } from "@noble/hashes/utils.js";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  Actor,
  Client,
  MatchEventSchema,
  MatchRecordSchema,
  MatchService,
  MatchStatus,
  ReceiptSchema,
  Seat,
  parseAction,
} from "stich-client";
import { actionText, hash, receiptText, verifier } from "../dist/crypto.js";
import { Fairness } from "../dist/fairness.js";
import { Identity } from "../dist/identity.js";
import { HARDENBERG, ROOT, until } from "./support.mjs";

const read = (name) =>
  fromBinary(MatchRecordSchema, readFileSync(join(ROOT, "tests/cases", `${name}.stich`)));
const decode = (record) => record.events.map((it) => fromBinary(MatchEventSchema, it));

/** Serves a record in batches of 100, and returns what a spectator verifies of it. */
async function watch(record) {
  // Bytes that are no event are shown as an empty one.
  const events = record.events.map((it) => {
    try {
      return fromBinary(MatchEventSchema, it);
    } catch {
      return create(MatchEventSchema);
    }
  });
  const { matchId, sequence, hash } = record.receipt;
  const { turn, outcomes } = events.at(-1);
  const result = outcomes.find(({ kind }) => kind.case === "matchEnded")?.kind.value;
  const status = result ? MatchStatus.OVER : MatchStatus.PLAYING;
  const players = events.flatMap(({ cause }) =>
    cause.case === "joined" ? cause.value.player : [],
  );
  const round = events
    .flatMap((it) => it.outcomes)
    .filter((it) => it.kind.case === "roundStarted").length;
  const view = { matchId, sequence, hash, turn, result, status, players, round };
  const transport = createRouterTransport((router) =>
    router.rpc(MatchService.method.watch, async function* () {
      for (let at = 0; at < events.length; at += 100) {
        yield {
          events: events.slice(at, at + 100),
          encodedEvents: record.events.slice(at, at + 100),
        };
      }
      yield { view, receipt: record.receipt };
    }),
  );
  return (await until(new Client(transport).watch(matchId), () => true)).verified;
}

/** What an operator could do with the server's key: change events, chain them again, and sign. */
function forged(edit) {
  const { secretKey, publicKey } = ed25519.keygen();
  const events = decode(read("hardenberg"));
  events[0].cause.value.serverKey = publicKey;
  // Without keys, the players' actions need no new signatures.
  for (const { cause } of events) {
    if (cause.case === "joined") cause.value.player.publicKey = new Uint8Array();
    if (cause.case === "acted") cause.value.signature = new Uint8Array();
  }
  const first = (kind) =>
    events.flatMap((it) => it.outcomes).find((it) => it.kind.case === kind).kind.value;
  edit(events, first);
  let previousHash = new Uint8Array();
  const encoded = events.map((event, index) => {
    const bytes = toBinary(MatchEventSchema, { ...event, sequence: index + 1, previousHash });
    previousHash = hash("event", bytes);
    return bytes;
  });
  const { matchId } = events[0].cause.value;
  const receipt = create(ReceiptSchema, { matchId, sequence: events.length, hash: previousHash });
  receipt.signature = ed25519.sign(receiptText(receipt), secretKey);
  return { events: encoded, receipt };
}

test("sound records pass, and their deals are computed again", async () => {
  for (const name of [
    "hardenberg",
    "hardenberg-aborted",
    "hardenberg-running",
    "bauernheinrich",
    "bauernheinrich-left-during-cuts",
  ]) {
    const outcomes = decode(read(name)).flatMap((event) => event.outcomes);
    const open = decode(read(name))[0].cause.value.settings.openDeals.length;
    const ended = outcomes.filter(
      ({ kind }) => kind.case === "roundEnded" && kind.value.round > open,
    );
    assert.equal((await watch(read(name))).deals, ended.length, name);
  }
  assert.ok((await watch(forged(() => {}))).deals >= 5);
});

const LIES = join(ROOT, "tests/lies");
for (const [name, { check, says }] of Object.entries(
  JSON.parse(readFileSync(join(LIES, "expected.json"), "utf8")),
)) {
  test(`${name} is ${check ? `refused for its ${check}` : "accepted"}`, async () => {
    const record = fromBinary(MatchRecordSchema, readFileSync(join(LIES, name)));
    if (!check) return assert.equal((await watch(record)).receipt.sequence, record.events.length);
    const kind = check === "version" ? { reason: "VERSION_UNKNOWN" } : { name: "Contradiction" };
    await assert.rejects(watch(record), { ...kind, message: new RegExp(says.join("|")) });
  });
}

const cutAt = (events) => events.findIndex((it) => it.cause.value.action?.kind.case === "cut");

for (const [what, edit, finding] of [
  [
    "another secret",
    (_, first) => (first("roundEnded").secret[0] ^= 1),
    /not the one that the server committed to/,
  ],
  ["a stacked deal", (_, first) => first("roundEnded").deal.hands.reverse(), /deal is not the one/],
  ["another dealer", (_, first) => (first("roundStarted").dealer = Seat.WEST), /wrong dealer/],
  [
    "another cut",
    (it) => (it[cutAt(it)].cause.value.action.kind.value.entropy[0] ^= 1),
    /cut is not the one/,
  ],
  ["a cut left out", (it) => it.splice(cutAt(it), 1), /dealt before all have joined and cut/],
  ["a seat given twice", (it) => it.splice(1, 0, it[1]), /given away twice/],
  ["a withheld secret", (it) => (it.at(-1).outcomes = it.at(-1).outcomes.slice(-1)), /withheld/],
  ["an event after the end", (it) => it.push(it.at(-1)), /goes on after/],
]) {
  test(`${what} is found, though the server signs it`, () =>
    assert.rejects(watch(forged(edit)), { name: "Contradiction", finding }));
}

test("a changed event breaks the chain, or the receipt", async () => {
  for (const [index, finding] of [
    [10, /does not continue the chain/],
    [-1, /another history/],
  ]) {
    const record = read("bauernheinrich");
    const event = decode(record).at(index);
    event.time.seconds += 1n;
    record.events.splice(index, 1, toBinary(MatchEventSchema, event));
    await assert.rejects(watch(record), { name: "Contradiction", finding });
  }
});

test("nobody but a clock that the match has may act for the player", () => {
  const keys = { secretKey: new Uint8Array(32), entropy: new Uint8Array(32) };
  const identity = new Identity({ matchId: "m", seat: Seat.EAST, ...keys });
  const player = { seat: Seat.EAST, bot: 0, publicKey: ed25519.getPublicKey(keys.secretKey) };
  const seen = new Uint8Array(32);
  const inspect = (text, actor, signed, turnLimit) => () => {
    const signature = identity.sign(7, seen, parseAction(signed));
    const value = { seat: Seat.EAST, action: parseAction(text), actor, after: 7, signature };
    const created = { matchId: "m", settings: { ...HARDENBERG, turnLimit, reservations: [] } };
    const fairness = new Fairness(created, { hashOf: () => seen, checkedUpTo: 0 });
    fairness.apply({ sequence: 2, cause: { case: "joined", value: { player } }, outcomes: [] });
    fairness.apply({ sequence: 8, cause: { case: "acted", value }, outcomes: [] });
  };
  assert.doesNotThrow(inspect("7H", Actor.PLAYER, "7H"));
  assert.doesNotThrow(inspect("7H", Actor.CLOCK, "pass", {}));
  assert.throws(inspect("8H", Actor.PLAYER, "7H"), /did not sign/);
  assert.throws(inspect("7H", Actor.BOT, "7H"), /did not sign/);
  assert.throws(inspect("7H", Actor.CLOCK, "7H"), /did not sign/);
  assert.throws(inspect("leave", Actor.CLOCK, "7H", {}), /did not sign/);
});

test("a signature that an audit would refuse is refused here", () => {
  const { Point, utils } = ed25519;
  const { secretKey, publicKey } = ed25519.keygen();
  const text = actionText("m", Seat.WEST, 9, new Uint8Array(32), parseAction("pass"));
  // R carries a point of order two, which the cofactored equation does not see.
  const orderTwo = Point.fromHex(`ec${"ff".repeat(30)}7f`);
  const r = Point.BASE.multiply(5n).add(orderTwo).toBytes();
  const k = bytesToNumberLE(sha512(concatBytes(r, publicKey, text)));
  const s = (5n + k * utils.getExtendedPublicKey(secretKey).scalar) % Point.Fn.ORDER;
  const crooked = concatBytes(r, numberToBytesLE(s, 32));
  assert.ok(ed25519.verify(crooked, text, publicKey, { zip215: false }));
  assert.ok(!verifier(publicKey)(text, crooked));
  assert.ok(!verifier(publicKey)(text, new Uint8Array()));
  assert.ok(verifier(publicKey)(text, ed25519.sign(text, secretKey)));
  assert.equal(verifier(orderTwo.toBytes()), undefined);
  assert.equal(verifier(numberToBytesLE(Point.Fp.ORDER + 3n, 32)), undefined);
});
