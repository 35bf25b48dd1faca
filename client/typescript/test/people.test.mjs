// Rules version 2, against the real server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  Honorific,
  Seat,
  Verdict,
  connect,
  fileStore,
  formatAction,
  newSigningKey,
  publicKeyOf,
} from "stich-client/node";
import {
  BAUERNHEINRICH,
  HARDENBERG,
  Server,
  THREE_BOTS,
  firstMove,
  scratch,
  until,
} from "./support.mjs";

const server = await new Server().start();
after(() => server.kill());
const client = connect(server.url);
const signingKey = newSigningKey();
const publicKey = publicKeyOf(signingKey);
const REMOVED = { name: "StichError", reason: "NOT_ALLOWED", message: /has been removed/ };

test("a reserved seat takes its key, and needs no name", async () => {
  const reservations = [{ seat: Seat.EAST, name: "Anna", publicKey }];
  const settings = { ...BAUERNHEINRICH, reservations };
  const { matchId, invitations } = await client.createMatch(settings, THREE_BOTS);
  const { token } = invitations[0];
  await assert.rejects(client.join(matchId, { token }), /another key/);
  await assert.rejects(client.join(matchId, { signingKey }), /needs a name/);
  await assert.rejects(client.join(matchId, { token, signingKey: "ab" }), /key is 32 bytes/);
  await (await client.join(matchId, { token, signingKey })).play(firstMove);
  const audit = (publicKey) =>
    client.replay(matchId).audit({ players: [{ name: "Anna", publicKey }] });
  assert.equal((await audit(publicKey)).verdict, Verdict.VALID);
  const { findings } = await audit(publicKeyOf(newSigningKey()));
  assert.equal(findings[0].reason, "PLAYER_UNCONFIRMED");
});

test("a removed player is told, keeps its cut, and may join again with its key", async () => {
  const options = { bots: [{}, {}], rulesVersion: 2 };
  const { matchId, hostToken: token } = await client.createMatch(BAUERNHEINRICH, options);
  const store = fileStore(scratch("seat.json"));
  const mute = server.tampered({ Act: () => assert.fail("acted") });
  const first = await mute.join(matchId, { name: "Anna", store, signingKey });
  const slow = await mute.resume(matchId, store);
  const updates = first.updates();
  const { joinSequence } = (await updates.next()).value.view.seats[0];
  const { invitation } = await client.removePlayer(matchId, Seat.NORTH, joinSequence, { token });
  assert.equal((await updates.next()).value.events.at(-1).cause.case, "removed");
  await assert.rejects(updates.next(), REMOVED);

  const again = { name: "Anna", token: invitation.token, store, signingKey };
  const second = await client.join(matchId, again);
  await client.addBot(matchId, Seat.EAST, { token });
  // A cut is due from that seat again, and under the same key.
  await assert.rejects(slow.play(firstMove), REMOVED);
  await first.leave();
  assert.equal((await client.resume(matchId, store)).token, second.token);
  assert.equal((await second.play(firstMove)).standings.length, 4);
  await assert.rejects(first.play(firstMove), REMOVED);
});

test("a called player is away, and comes back", async () => {
  const settings = { ...HARDENBERG, callLimit: { nanos: 200_000_000 } };
  const { matchId } = await client.createMatch(settings, { bots: [{}, {}] });
  const anna = await client.join(matchId, { name: "Anna" });
  const ben = await client.join(matchId, { name: "Ben" });
  await until(ben.updates(), (view) => !view.cutsDue.includes(Seat.EAST));
  for await (const { view } of anna.updates()) {
    if (view.seats[1].away && view.legalMoves.length) break;
    if (view.legalMoves.length) await anna.act(view, firstMove(view));
    if (view.sideActions.map(formatAction).includes("call-clock E")) {
      await anna.act(view, "call-clock E");
    }
  }
  const { view } = await until(ben.updates(), () => true);
  await ben.act(view, "come-back");
  assert.equal((await client.getView(matchId)).seats[1].away, false);
  await Promise.all([anna.play(firstMove), ben.play(firstMove)]);
  assert.equal((await client.replay(matchId).audit()).verdict, Verdict.VALID);
});

test("all get one rematch, with their seat, key and title", async () => {
  const { matchId } = await client.createMatch(HARDENBERG, THREE_BOTS);
  const session = await client.join(matchId, { name: "Anna", honorific: Honorific.MS, signingKey });
  await assert.rejects(session.rematch(), { reason: "MATCH_NOT_OVER" });
  await session.play(firstMove);
  const store = fileStore(scratch("seat.json"));
  const again = await session.rematch({ store });
  assert.equal(
    again.matchId,
    (await client.openRematch(matchId, { token: session.token })).matchId,
  );
  assert.equal((await session.rematch({ store })).token, again.token);
  const { view } = await until(again.updates(), (view) => view.round === 1);
  assert.deepEqual(view.players, (await client.getView(matchId)).players);
  assert.ok(view.titleHolders.length > 0);
});
