// The first page and the lobby.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Seat } from "stich-client/node";
import { BAUERNHEINRICH, Server, THREE_BOTS } from "../../client/typescript/test/support.mjs";
import {
  GERMAN,
  PHONE,
  Table,
  button,
  find,
  inspect,
  inviteFriends,
  keptSeat,
  launch,
  linkIn,
  matchIdOf,
  nextTurn,
  see,
  sitDown,
  visit,
} from "./support.mjs";

const table = await new Table().start();
const browser = await launch();
after(() => Promise.all([browser.close(), table.stop()]));

const viewOf = (page) => table.client.getView(matchIdOf(page));
const yours = (page) => page.locator("section", { hasText: "Your matches" }).getByRole("link");

test("an invitation outlasts standing up, says when it is used, and is replaced by a removal", async (t) => {
  const host = await visit(t, browser, table.url);
  await host.getByText("Clock, bots and house rules").click();
  await host.getByRole("combobox", { name: "Clock" }).selectOption("2 minutes a move");
  await inviteFriends(host, "Anna", "One invitation a seat");
  const guest = await visit(t, browser, await linkIn(host, "Link to watch"), PHONE);
  assert.equal((await viewOf(host)).players.length, 1, "Enter has started no match with bots");
  await see(guest, "The free seats here are by invitation");
  await inspect(host, "lobby");

  const invitation = await linkIn(host, "Invitation for South");
  await guest.goto(invitation);
  await sitDown(guest, "ANNA");
  await see(guest, "Someone at this table has that name");
  await sitDown(guest, "Ben");
  await button(guest, "Stand up").click();
  await button(guest, "Take South's seat").click();
  await see(host, "Ben sits South.");

  const other = await visit(t, browser, invitation, { ...PHONE, ...GERMAN });
  await see(other, "Diese Einladung ist schon benutzt: Dort sitzt Ben.");
  assert.equal(await other.locator("form").count(), 0);
  await button(host, "Remove Ben").click();
  await button(host, "Remove").click();
  await guest.evaluate(() => scrollTo(0, 0));
  await see(guest, "You have been removed from this table.");
  await host.waitForFunction(
    (old) => ![...document.querySelectorAll("input")].some((it) => it.value === old),
    invitation,
  );
  await other.goto(await linkIn(host, "Invitation for South"));
  await sitDown(other, "Carla");
  await see(host, "Carla sits South.");

  await host.route("**/AddBot", (route) => setTimeout(() => route.continue(), 500));
  for (const seat of ["East", "West"]) await button(host, `Add a bot as ${seat}`).click();
  await see(host, host.getByRole("timer").filter({ hasText: /Time left: [12]:\d\d/ }));
  await host.locator(".hand .card").first().waitFor();
  assert.equal(await host.locator(".notices").count(), 0, "the lobby's removal is no news");
  await inspect(host, "bauernheinrich");
});

test("a seat that is reserved for this browser's key takes its name by itself", async (t) => {
  const page = await visit(t, browser, table.url);
  await page.locator("summary", { hasText: "Your public key" }).click();
  const key = await linkIn(page, "Your public key");
  const reservations = [{ seat: Seat.EAST, name: "Björn", publicKey: Buffer.from(key, "hex") }];
  const { matchId, invitations } = await table.client.createMatch({
    ...BAUERNHEINRICH,
    reservations,
  });
  const link = `${table.url}#match=${matchId}&seat=East&invitation=${invitations[0].token}`;
  await see(await visit(t, browser, link), "reserved for another key");
  await page.goto(link);
  await button(page, "Take East's seat").click();
  await see(page, "Björn (you)");
});

test("a refused name leaves no table, and the name is the one in this tab's field", async (t) => {
  const page = await visit(t, browser, table.url, PHONE);
  await inviteFriends(page, "Bot W", "Anyone: list it");
  await see(page, "Choose another name");
  await page.reload();
  await find(page, "None just now.");
  assert.equal(await yours(page).count(), 0);

  await page.getByLabel("Your name").fill("Anna");
  const tab = await page.context().newPage();
  await tab.goto(table.url);
  await tab.getByText("Clock, bots and house rules").click();
  await tab.getByLabel("For older programs").check();
  await sitDown(tab, "Zoe");
  await nextTurn(tab);
  await button(page, "Play against bots").click();
  await nextTurn(page);
  const [own, other] = [await viewOf(page), await viewOf(tab)];
  assert.deepEqual([own.players[0].name, own.rulesVersion, other.rulesVersion], ["Anna", 2, 1]);
  assert.deepEqual(own.players[0].publicKey, other.players[0].publicKey);
});

test("the first page lists every open match with its players and turn, and cuts for a host", async (t) => {
  const page = await visit(t, browser, table.url);
  const { matchId } = await table.client.createMatch(BAUERNHEINRICH, THREE_BOTS);
  await page.goto(`${table.url}#${matchId}`);
  await page.route(
    "**/JoinMatch",
    async (route) => route.fetch().then(() => page.goto(table.url)),
    { times: 1 },
  );
  await sitDown(page, "Anna");
  await see(page, yours(page).filter({ hasText: /Your turn.*Anna, Bot E, Bot S and Bot W/ }));

  for (let count = 0; count < 9; count++) {
    const [store, { matchId, hostToken: token }] = [
      keptSeat(),
      await table.client.createMatch(BAUERNHEINRICH),
    ];
    await table.client.join(matchId, { name: "Later", store });
    await table.client.abortMatch(matchId, { token });
    await page.evaluate(
      ([key, text]) => (localStorage[key] = text),
      [`stich-table/1/${table.url}seat/${matchId}`, store.text],
    );
  }
  await page.reload();
  await yours(page).filter({ hasText: "without standings" }).nth(8).waitFor();
  await page.reload();
  await see(page, yours(page).first().filter({ hasText: "Your turn" }));
  await inspect(page, "home-with-matches");

  await inviteFriends(page, "Anna");
  for (const seat of ["South", "West"]) await button(page, `Add a bot as ${seat}`).click();
  await see(page, "Waiting for one more player");
  const link = await linkIn(page, "Invitation link");
  await page.goto("about:blank");
  const ben = await visit(t, browser, link, PHONE);
  await sitDown(ben, "Ben");
  await see(ben, "Waiting for the cut of Anna.");
  await page.goto(table.url);
  await ben.locator(".hand .card").first().waitFor();
});

test("a public table with someone at it comes first, and a wrong link is explained", async (t) => {
  const create = () => table.client.createMatch({ ...BAUERNHEINRICH, listed: true });
  const { matchId, hostToken: token } = await create();
  const walter = await visit(t, browser, `${table.url}#${matchId}`);
  await sitDown(walter, "Waiting Walter");
  await button(walter, "Stand up").waitFor();
  for (let count = 0; count < 10; count++)
    await table.client.join((await create()).matchId, { name: "Gone" });
  const page = await visit(t, browser, `${table.url}#match=${"a".repeat(26)}`);
  await see(page, "There is no such match");
  await page.getByRole("link", { name: "All tables" }).click();
  await page.getByRole("link", { name: /3 seats free Waiting Walter/ }).click();
  await see(page, "Waiting for 3 more players");
  await table.client.abortMatch(matchId, { token, note: "<b>Bedtime</b>" });
  await see(page, "The host aborts the match: <b>Bedtime</b>.");
});

test("under --operator-only the page offers no table", async (t) => {
  const server = await new Server().start("--operator-only");
  t.after(() => server.kill());
  const page = await visit(t, browser, server.url, PHONE);
  await see(page, "the operator opens the tables");
  assert.equal(await page.getByLabel("Your name").count(), 0);
});

test("a hanging server is said to be so, until it is back", async (t) => {
  const { matchId } = await table.client.createMatch(BAUERNHEINRICH);
  const page = await visit(t, browser, table.url, PHONE);
  await find(page, "Public tables");
  table.child.kill("SIGSTOP");
  t.after(() => table.child.kill("SIGCONT"));
  await page.evaluate((id) => (location.hash = id), matchId);
  await see(page, "Connecting…");
  await see(page, "No connection to the server");
  table.child.kill("SIGCONT");
  await see(page, "Waiting for 4 more players");
  await page.getByText("No connection").waitFor({ state: "hidden" });

  await page.getByRole("link", { name: "Stich" }).click();
  await page.getByLabel("Your name").fill("Anna");
  await table.stop();
  await button(page, "Play against bots").click();
  await see(page, "The server does not answer.");
  await table.start();
  for (const text of ["does not answer", "No connection"])
    await page.getByText(text).waitFor({ state: "hidden" });
});

test("a join whose answer is lost in an outage is taken up when the server is back", async (t) => {
  const page = await visit(t, browser, table.url);
  await page.route("**/JoinMatch", (route) => route.fetch().then(() => route.abort()));
  await sitDown(page, "Anna");
  await page.waitForURL(/#match=/);
  await page.unrouteAll({ behavior: "wait" });
  assert.equal(await nextTurn(page), true);
});

test("eight tabs each follow their match", async (t) => {
  const first = await visit(t, browser, table.url);
  const tabs = [];
  for (let count = 0; count < 8; count++) {
    const [tab, created] = [
      await first.context().newPage(),
      await table.client.createMatch(BAUERNHEINRICH),
    ];
    await tab.goto(`${table.url}#${created.matchId}`);
    await find(tab, "Waiting for 4 more players");
    tabs.push([tab, created]);
  }
  for (const [, { matchId, hostToken: token }] of tabs)
    await table.client.addBot(matchId, Seat.WEST, { token });
  for (const [tab] of tabs) await find(tab, "Waiting for 3 more players");
});
