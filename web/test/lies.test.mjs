// A server that breaks its word.
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { MatchEventSchema, MatchRecordSchema, Seat, WatchResponseSchema } from "stich-client/node";
import { BAUERNHEINRICH, ROOT, scratch, until } from "../../client/typescript/test/support.mjs";
import { Table, button, find, launch, see, sitDown, visit } from "./support.mjs";

const table = await new Table().start();
const browser = await launch();
after(() => Promise.all([browser.close(), table.stop()]));

test("the page stops with the evidence when the server breaks its word", async (t) => {
  const { matchId, hostToken: token } = await table.client.createMatch(BAUERNHEINRICH);
  const page = await visit(t, browser, `${table.url}#${matchId}`);
  await sitDown(page, "Anna");
  await table.client.addBot(matchId, Seat.WEST, { token });
  await until(table.client.watch(matchId), (view) => view.players.length === 2);
  await see(page, "Anna (you)");
  await table.stop();
  table.data = scratch("emptied");
  await table.start();
  await see(page, "The server contradicts itself");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download the evidence").click(),
  ]);
  assert.match(download.suggestedFilename(), /evidence\.txt$/);
});

for (const [lie, words] of [
  ["newer-version", "rules version 1000, which this client cannot check"],
  ["take-used-twice", "uses what North signed for another moment"],
]) {
  test(`the page claims no check of the lying log ${lie}`, async (t) => {
    const record = fromBinary(MatchRecordSchema, readFileSync(`${ROOT}/tests/lies/${lie}.stich`));
    const events = record.events.map((it) => fromBinary(MatchEventSchema, it));
    const reply = create(WatchResponseSchema, { events, encodedEvents: record.events });
    const body = Buffer.concat([Buffer.alloc(5), toBinary(WatchResponseSchema, reply)]);
    body.writeUInt32BE(body.length - 5, 1);
    const page = await visit(t, browser, table.url);
    const contentType = "application/grpc-web+proto";
    await page.route("**/stich.v1.MatchService/Watch", (it) => it.fulfill({ body, contentType }));
    await page.goto(`${table.url}#match=${record.receipt.matchId}`);
    await find(page, words);
    assert.equal(await page.getByText("Checked in this browser").count(), 0);
  });
}
