import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import {
  MatchEventSchema,
  MatchRecordSchema,
  Seat,
  WatchResponseSchema,
  formatAction,
  parseCard,
} from "stich-client/node";
import {
  BAUERNHEINRICH,
  HARDENBERG,
  ROOT,
  THREE_BOTS,
  firstMove,
  run,
  scratch,
  until,
} from "../../client/typescript/test/support.mjs";
import {
  DESKTOP,
  PHONE,
  Table,
  button,
  hand,
  inspect,
  launch,
  move,
  nextTurn,
  playToTheEnd,
  see,
  visit,
} from "./support.mjs";

const table = await new Table().start();
const browser = await launch();
after(() => Promise.all([browser.close(), table.stop()]));

const matchIdOf = (page) => /match=(\w+)/.exec(page.url())[1];

async function sitDown(page, name, label = "Take a seat") {
  await page.getByLabel("Your name").fill(name);
  await button(page, label).click();
}

async function downloaded(page, label) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, label).click(),
  ]);
  const path = scratch(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

test("a Hardenberg tournament is clicked through, audited, and played again", async (t) => {
  const page = await visit(t, browser, table.url);
  await page.getByRole("radio", { name: /^Hardenberg/ }).check();
  await page.getByLabel("Your name").fill("Anna");
  await page.getByLabel("Your title").selectOption("Ms Hardenberg");
  await inspect(page, "home");
  await button(page, "Play against bots").click();

  const aims = new Set();
  for (let turn = 0; await nextTurn(page); turn++) {
    aims.add(await page.locator(".aim p").textContent());
    if (turn === 15) await inspect(page, "hardenberg");
    if (turn === 56) await inspect(page, "solitaire");
    await move(page);
  }
  assert.equal(aims.size, 5, "each round states its aim");
  await see(page, "5 deals shuffled again here");
  await inspect(page, "result");

  const record = await downloaded(page, "Download record");
  const receipt = await downloaded(page, "Download receipt");
  const report = JSON.parse(
    await run("stich-replay", "audit", record, "--receipt", receipt, "--json"),
  );
  assert.equal(report.verdict, "valid");
  const totals = await page.locator(".sheet tfoot td").allTextContents();
  assert.deepEqual(
    totals.map((it) => Number(it.replace("−", "-"))),
    report.standings.map((it) => it.points),
  );

  const titles = await page.locator(".result .title").allTextContents();
  assert.ok(titles.length > 0);
  await button(page, "Rematch").click();
  await see(page, "Round 1 of 5");
  assert.deepEqual(await page.locator(".plate .title").count(), titles.length);
});

test("two people play Bauernheinrich, by phone and by keyboard, through reloads and a restart", async (t) => {
  const name = `<img src=x onerror="throw 1">\u202e${"W".repeat(30)}`;
  const anna = await visit(t, browser, table.url, PHONE);
  await inspect(anna, "phone-home");
  await sitDown(anna, "Anna", "Invite friends");
  await button(anna, "Add a bot as West").click();
  await see(anna, "Waiting for 2 more players");
  await anna.reload();
  await see(anna, "Anna (you)");
  await inspect(anna, "phone-lobby");

  const link = await anna.getByRole("textbox", { name: "Invitation link" }).inputValue();
  const ben = await visit(t, browser, link);
  await sitDown(ben, name);
  await see(anna, `<img src=x onerror="throw 1">\ufffd`);
  const streams = new Set();
  ben.on("request", (it) => it.url().endsWith("/Watch") && streams.add(it));
  for (const end of ["requestfinished", "requestfailed"]) ben.on(end, (it) => streams.delete(it));
  await button(anna, "Add a bot as South").click();
  await see(anna, "You cut the cards");

  await ben.locator(".hand .card").first().waitFor();
  const cards = await hand(ben);
  await ben.reload();
  await ben.locator(".hand .card").first().waitFor();
  assert.deepEqual(await hand(ben), cards);
  await table.stop();
  await see(anna, "No connection");
  await table.start();
  for (const page of [anna, ben])
    await page.getByText("No connection").waitFor({ state: "hidden" });
  assert.equal(streams.size, 1);

  const spectator = await visit(t, browser, link);
  await see(spectator, "Watching");
  assert.deepEqual(await hand(spectator), []);
  assert.equal(await spectator.getByRole("group").filter({ hasText: "Trumps:" }).count(), 4);
  await inspect(spectator, "spectator");

  let turns = 0;
  const byKeyboard = async (page) => {
    for (const key of ["End", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  };
  const byTouch = async (page) => {
    if (++turns === 2) await inspect(page, "phone-bauernheinrich");
    await page
      .locator(".playable")
      .first()
      .tap({ position: { x: 15, y: 15 } });
  };
  await Promise.all([playToTheEnd(anna, byTouch), playToTheEnd(ben, byKeyboard)]);
  await spectator.getByRole("region", { name: "Result" }).waitFor();
  await inspect(anna, "phone-result");
  assert.equal(await anna.locator("img").count(), 0);

  for (const page of [anna, ben]) await button(page, "Rematch").click();
  for (const page of [anna, ben]) await see(page, "Beat it or take it");
  assert.equal(matchIdOf(anna), matchIdOf(ben));
});

test("a false pass is warned of, and a challenge catches one", async (t) => {
  // Everyone holds a suit, and so a nine: every first pass in the solitaire is false.
  const hands = [..."CSHD"].map((suit, index) => ({
    seat: index + 1,
    cards: [..."23456789TJQKA"].map((rank) => parseCard(rank + suit)),
  }));
  const settings = { ...HARDENBERG, openDeals: Array(5).fill({ hands }) };
  const { matchId } = await table.client.createMatch(settings, { bots: [{}, {}] });
  const page = await visit(t, browser, `${table.url}#${matchId}`, PHONE);
  await sitDown(page, "Anna");
  await see(page, "Anna (you)");
  const ben = await table.client.join(matchId, { name: "Ben" });
  const cheating = ben.play((view) => (view.round === 5 ? "pass" : firstMove(view)));
  for (let turn = 0; turn < 52 && (await nextTurn(page)); turn++) {
    if (turn === 0) await inspect(page, "phone-hardenberg");
    await move(page);
  }

  await button(page, "Pass…").click();
  await see(page, "You can lay the 9 of clubs");
  await inspect(page, "phone-false-pass");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "2 of clubs" }).click({ force: true });
  await page.getByRole("alert").filter({ hasText: /♣2/ }).waitFor();
  await button(page, "Pass…").click();
  await move(page, () => button(page, "Pass anyway").click());
  await nextTurn(page);
  await inspect(page, "phone-solitaire");

  await button(page, "Challenge Ben").click();
  await button(page, "Challenge").click();
  await cheating;
  await see(page, "Caught in a false pass: Ben.");
  assert.equal(await page.locator(".sheet tbody tr:last-child td").nth(1).textContent(), "−200");
});

test("a finished trick stays on the table until its time is up", async (t) => {
  const { matchId } = await table.client.createMatch(HARDENBERG, THREE_BOTS);
  const page = await visit(t, browser, `${table.url}#${matchId}`, DESKTOP, "calm");
  await sitDown(page, "Anna");
  await nextTurn(page);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 600_000);
  await page.keyboard.press("Enter");
  while (!(await page.locator(".verdict").isVisible())) await page.clock.runFor(50);
  await page.clock.runFor(1200);
  assert.equal(await page.locator(".trick.finished .card").count(), 4);
  await page.clock.resume();
  await page.locator(".last-trick .card").nth(3).waitFor();
});

test("invitations seat their holders, the clock shows, and a player can leave", async (t) => {
  const host = await visit(t, browser, table.url);
  await host.getByText("Clock, bots and house rules").click();
  await host.getByLabel("Who may join").selectOption("One invitation a seat");
  await host.getByRole("combobox", { name: "Clock" }).selectOption("2 minutes a move");
  await sitDown(host, "Anna", "Invite friends");
  const guest = await visit(
    t,
    browser,
    await host.getByRole("textbox", { name: "Link to watch" }).inputValue(),
  );
  await see(guest, "Seats here are by invitation");
  await inspect(host, "lobby");
  await guest.goto(await host.getByRole("textbox", { name: "Invitation for South" }).inputValue());
  await sitDown(guest, "Anna", "Take South's seat");
  await guest.getByRole("alert").filter({ hasText: /name/ }).waitFor();
  await sitDown(guest, "Ben", "Take South's seat");
  await button(guest, "Stand up").click();
  await see(guest, "Seats here are by invitation");

  for (const seat of ["East", "South", "West"]) {
    await button(host, `Add a bot as ${seat}`).click();
    await button(host, `Add a bot as ${seat}`).waitFor({ state: "detached" });
  }
  await nextTurn(host);
  assert.match(await host.getByRole("timer").textContent(), /Time left: [012]:\d\d/);
  await inspect(host, "bauernheinrich");
  await button(host, "Leave…").click();
  await button(host, "Leave").click();
  await host.getByRole("region", { name: "Result" }).waitFor();
});

test("an invited player sits through a removal, a call and an absence in version 2", async (t) => {
  const { client } = table;
  const reservations = [{ seat: Seat.NORTH, name: "Anna" }];
  const settings = { ...BAUERNHEINRICH, reservations, callLimit: { nanos: 100_000_000 } };
  const {
    matchId,
    hostToken: token,
    invitations,
  } = await client.createMatch(settings, { bots: [{}] });
  const link = `${table.url}#match=${matchId}&seat=North&invitation=${invitations[0].token}`;
  const anna = await visit(t, browser, link);
  await sitDown(anna, "Anna", "Take North's seat");
  await see(anna, "Anna (you)");

  const stranger = await visit(t, browser, `${table.url}#${matchId}`);
  await sitDown(stranger, "Stranger");
  await see(anna, "Stranger");
  await client.removePlayer(matchId, Seat.EAST, 4, { token });
  await see(stranger, "This player has been removed from the table.");
  await see(anna, "East's seat has been freed.");
  await stranger.reload();
  await see(stranger, "Waiting for 2 more players");

  // Cleo calls the clock on Ben, who misses two turns and comes back. Anna is offered the call too.
  const [ben, cleo] = [
    await client.join(matchId, { name: "Ben" }),
    await client.join(matchId, { name: "Cleo" }),
  ];
  const absence = async () => {
    const { view } = await until(ben.updates(), (view) => view.seats[1].away);
    await ben.act(view, "come-back");
    await ben.play(firstMove);
  };
  let heard;
  const call = async () => {
    const isOpen = (view) => view.sideActions.map(formatAction).includes("call-clock E");
    const { view } = await until(cleo.updates(), isOpen);
    await see(anna, "Ben is on turn");
    heard = see(anna, "Cleo calls the clock on Ben.");
    await Promise.all([heard, cleo.act(view, "call-clock E")]);
  };
  // The page tells only the last few events, so Anna holds up the match until it has told of this.
  const press = async (page) => {
    await heard;
    await page.keyboard.press("Enter");
  };
  await Promise.all([call(), absence(), cleo.play(firstMove), playToTheEnd(anna, press)]);
  await see(anna, "Checked in this browser");

  await button(anna, "Rematch").click();
  await see(anna, "Waiting for 2 more players");
  await see(anna, "Anna (you)");
  assert.notEqual(matchIdOf(anna), matchId);
});

test("a public table is listed, and a wrong link is explained", async (t) => {
  const { matchId, hostToken: token } = await table.client.createMatch({
    ...BAUERNHEINRICH,
    listed: true,
  });
  const page = await visit(t, browser, `${table.url}#match=${"a".repeat(26)}`);
  await see(page, "There is no such match");
  await page.getByRole("link", { name: "Back to all tables" }).click();
  await page.getByRole("link", { name: /4 seats free/ }).click();
  await see(page, "Waiting for 4 more players");
  await table.client.abortMatch(matchId, { token, note: "<b>Bedtime</b>" });
  await see(page, "The host closed the table. “<b>Bedtime</b>”");
});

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
  assert.match(await downloaded(page, "Download the evidence"), /evidence\.txt$/);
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
    await see(page, words);
    assert.equal(await page.getByText("Checked in this browser").count(), 0);
  });
}
