import assert from "node:assert/strict";
import { test } from "node:test";
import { BAUERNHEINRICH, Server, THREE_BOTS, firstMove } from "./support.mjs";

test("each call about a match names it for a proxy", async (t) => {
  const server = await new Server().start();
  t.after(() => server.kill());
  const routes = {};
  const note = (request, next) => {
    routes[request.method.name] = request.header.get("stich-match");
    return next(request);
  };
  const names = ["CreateMatch", "JoinMatch", "Watch", "Act", "AuditMatch"];
  const client = server.tampered(Object.fromEntries(names.map((name) => [name, note])));
  const { matchId } = await client.createMatch(BAUERNHEINRICH, THREE_BOTS);
  await (await client.join(matchId, { name: "Anna" })).play(firstMove);
  await client.replay(matchId).audit();
  assert.deepEqual(
    names.map((name) => routes[name]),
    [null, matchId, matchId, matchId, matchId],
  );
});
