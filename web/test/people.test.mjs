// People who come late, go away, change their device and play again.
import jsQR from "jsqr";
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { Seat } from "stich-client/node";
import { BAUERNHEINRICH } from "../../client/typescript/test/support.mjs";
import {
  GERMAN,
  PHONE,
  Table,
  button,
  find,
  hand,
  inspect,
  inviteFriends,
  launch,
  linkIn,
  matchIdOf,
  move,
  nextTurn,
  phone,
  picture,
  playToTheEnd,
  see,
  sitDown,
  tapAnyCard,
  visit,
} from "./support.mjs";

const table = await new Table().start();
const browser = await launch();
after(() => Promise.all([browser.close(), table.stop()]));

/** What a phone's camera would read off the screen. */
async function scan(page) {
  const png = (await page.locator(".qr").screenshot()).toString("base64");
  const { pixels, width, height } = await page.evaluate(async (png) => {
    const image = await createImageBitmap(
      new Blob([Uint8Array.from(atob(png), (it) => it.charCodeAt(0))]),
    );
    const { width, height } = image;
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return { pixels: canvas.getImageData(0, 0, width, height).data.join(), width, height };
  }, png);
  return jsQR(Uint8ClampedArray.from(pixels.split(",")), width, height)?.data;
}

test("four phones play while one is absent, come to the rematch, and step through a trick", async (t) => {
  const { matchId } = await table.client.createMatch({
    ...BAUERNHEINRICH,
    callLimit: { seconds: 1n },
    awayLimit: { nanos: 5e8 },
  });
  const link = `${table.url}#match=${matchId}`;
  const pages = [];
  for (const [name, device] of [
    ["Anna", PHONE],
    ["Björn", { ...phone(360, 640), ...GERMAN }],
    ["Carla", phone(740, 340)],
    ["Deniz", PHONE],
  ]) {
    pages.push(await visit(t, browser, link, device));
    await sitDown(pages.at(-1), name);
    await find(pages[0], name);
  }
  const [anna, bjoern, carla, deniz] = pages;
  await deniz.locator(".hand .card").first().waitFor();
  const wasDenizToLead = (await table.client.getView(matchId)).turn === Seat.WEST;
  await deniz.goto("about:blank");

  // The three take every trick that they can, so that the match lasts until Deniz is back.
  let isBack = false;
  let hold;
  const stall = async (page) => {
    await hold;
    const take = page.locator(".moves .playable");
    await (!isBack && (await take.count()) ? take.click() : tapAnyCard(page));
  };
  const comeBack = async () => {
    await find(bjoern, /Deniz ist abwesend/);
    await deniz.goto(link);
    await see(deniz, "You count as away");
    await see(
      deniz,
      deniz.locator(".notices").getByText(/You are out of time, so the move is drawn by lot/),
    );
    await picture(deniz, "phone-away");
    // It is stale if the clock has just moved.
    while (await button(deniz, "I'm back").count()) {
      await button(deniz, "I'm back")
        .click({ timeout: 2000 })
        .catch(() => undefined);
      await deniz.waitForTimeout(100);
    }
  };
  const absence = async () => {
    await see(bjoern, button(bjoern, "Zeitlimit setzen"));
    await button(anna, "Call the clock").click();
    await see(carla, carla.getByRole("group", { name: "West" }).getByText("Away"));
    hold = comeBack();
    await hold;
    isBack = true;
    await find(anna, "Deniz is back.");
    // The clock may still take a turn from under a tap.
    while (await nextTurn(deniz))
      await deniz
        .locator(".playable")
        .first()
        .click({ position: { x: 8, y: 12 }, timeout: 2000 })
        .catch(() => undefined);
  };
  await Promise.all([absence(), ...[anna, bjoern, carla].map((page) => playToTheEnd(page, stall))]);
  await see(anna, /\d+ moves by the clock/);
  await see(bjoern, /\d+ Züge ausgelost/);
  await inspect(anna, "phone-result");

  await button(anna, "Rematch").click();
  await see(anna, "Kept for Björn");
  await button(anna, "Add a bot as East").click();
  await see(anna, "That seat is kept for its player");
  await see(bjoern, "Die Revanche ist eröffnet");
  await see(carla, "The rematch is open");
  await picture(carla, "sideways-result");
  await deniz.goto(table.url);
  await deniz.getByRole("link", { name: /The rematch is open/ }).click();
  await button(bjoern, "Zur Revanche").click();
  for (const page of [carla, deniz]) await button(page, "Join the rematch").click();
  for (const page of pages) await page.locator(".hand .card").nth(7).waitFor();
  assert.equal(new Set(pages.map(matchIdOf)).size, 1);
  assert.notEqual(matchIdOf(anna), matchId);

  for (const page of pages) {
    await page.goBack();
    await page.locator(".result a").click();
    await see(page, page.locator(".bar .valid"));
    const forward = page.locator(".keys button").nth(4);
    await forward.tap();
    if (wasDenizToLead) {
      await see(page, page.locator(".story").getByText(/calls the clock|Zeitlimit/));
      await forward.tap();
    }
    await see(page, page.locator(".story").getByText(/leads|spielt .* aus/));
    assert.equal(await page.locator(".trick .card").count(), 1);
    await page.locator(".keys button").nth(5).tap();
    await see(page, page.locator(".story").getByText(/the trick|The trick|Stich/));
  }
  const stranger = await visit(t, browser, await linkIn(anna, "Link to this step"));
  await see(stranger, await anna.locator(".story").textContent());
});

test("a seat outlasts reloads and a restart, and moves to another device by its QR code", async (t) => {
  const name = `<img src=x onerror="throw 1">\u202e${"W".repeat(30)}`;
  const anna = await visit(t, browser, table.url, PHONE);
  await inspect(anna, "phone-home");
  await inviteFriends(anna, "Anna");
  await button(anna, "Add a bot as West").click();
  await see(anna, "Waiting for 2 more players");
  await anna.reload();
  await see(anna, "Anna (you)");
  await inspect(anna, "phone-lobby");

  const link = await linkIn(anna, "Invitation link");
  const ben = await visit(t, browser, link);
  await sitDown(ben, name);
  await find(anna, `<img src=x onerror="throw 1">\ufffd`);
  const streams = new Set();
  ben.on("request", (it) => it.url().endsWith("/Watch") && streams.add(it));
  for (const end of ["requestfinished", "requestfailed"]) ben.on(end, (it) => streams.delete(it));
  await button(anna, "Add a bot as South").click();
  await find(anna, "You cut the cards");

  await ben.locator(".hand .card").first().waitFor();
  const cards = await hand(ben);
  await ben.reload();
  await ben.locator(".hand .card").first().waitFor();
  assert.deepEqual(await hand(ben), cards);
  await table.stop();
  for (const page of [anna, ben]) await see(page, "No connection");
  await Promise.all([ben.waitForResponse("**/Watch"), table.start()]);
  for (const page of [anna, ben])
    await page.getByText("No connection").waitFor({ state: "hidden" });
  assert.equal(streams.size, 1);

  const late = await visit(t, browser, link, PHONE);
  await see(late, "All seats are taken, so you are watching.");
  assert.deepEqual(await hand(late), []);
  await inspect(late, "phone-spectator");

  await button(ben, "Continue on another device").click();
  await see(ben, "This link is your seat");
  await inspect(ben, "handover");
  const handover = await scan(ben);
  assert.equal(handover, await linkIn(ben, "Link to your seat"));
  await button(ben, "Close").click();
  await late.goto(handover.slice(0, -20));
  await see(late, "This link to a seat is not complete");
  const hollow = deflateSync(JSON.stringify({ request: { matchId: matchIdOf(ben) } }));
  await late.goto(`${link}&handover=${hollow.toString("base64url")}`);
  await late.reload();
  await see(late, "This link to a seat is not complete");
  await anna.goto(handover);
  await see(anna, "This browser has another seat in that match.");
  await anna.goto(link);
  await late.goto(handover);
  await late.locator(".hand .card").first().waitFor();
  assert.deepEqual([await hand(late), late.url()], [cards, link]);

  await ben.locator(".aim").click();
  const byKeyboard = async (page) => {
    for (const key of ["End", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  };
  const onBoth = async () => {
    if (await nextTurn(ben)) await move(ben, byKeyboard);
    await late.waitForFunction(
      (told) => document.querySelector(".history").textContent.length >= told,
      (await ben.locator(".history").textContent()).length,
    );
    await playToTheEnd(late, tapAnyCard);
  };
  await Promise.all([playToTheEnd(anna, tapAnyCard), onBoth()]);
  await ben.getByRole("region", { name: "Result" }).waitFor();
  assert.equal(await anna.locator("img").count(), 0);
});
