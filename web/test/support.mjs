// The page as a player meets it: started by `stich table`, and opened in Chromium.
import axe from "axe-core";
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { connect } from "stich-client/node";
import { BIN, ROOT, firstLine, scratch, stop } from "../../client/typescript/test/support.mjs";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const phone = (width, height) => ({
  viewport: { width, height },
  deviceScaleFactor: process.env.STICH_SCREENSHOTS ? 1.5 : 1,
  isMobile: true,
  hasTouch: true,
});
export const PHONE = phone(375, 553);
/** Each must show all that a player needs, without scrolling. */
export const SMALL_SCREENS = [PHONE, phone(360, 640), phone(740, 340)];
export const GERMAN = { locale: "de-DE" };

export const SCRIPT = [join(ROOT, "scripts/table")];
export const COMMAND = [join(BIN, "stich"), "table"];

export function start([program, ...args], flags, stderr = "inherit") {
  const options = { stdio: ["ignore", "pipe", stderr], env: { ...process.env, STICH_BIN: BIN } };
  return spawn(program, [...args, ...flags], options);
}

/** `start` after `stop` brings it back on the same port and data. */
export class Table {
  port = 0;
  data = scratch("data");

  async start(command = COMMAND, flags = ["--data", this.data]) {
    this.child = start(command, ["--port", String(this.port), ...flags]);
    this.output = "";
    this.child.stdout.on("data", (text) => (this.output += text));
    this.url = (await firstLine(this.child)).replace("The table is at ", "");
    this.child.stdout.resume();
    this.port = new URL(this.url).port;
    this.client = connect(`127.0.0.1:${this.port}`);
    return this;
  }

  stop() {
    return stop(this.child, "SIGINT");
  }
}

/** CHROMIUM names the program, where it is not `chromium` on the PATH. */
export function launch(...flags) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "These tests need chromium on the PATH, or CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}

/** A new person's browser. The test fails on any error that the page does not catch. */
export async function visit(t, browser, url, device = DESKTOP, pace = "instant") {
  const context = await browser.newContext({ reducedMotion: "reduce", locale: "en-GB", ...device });
  context.setDefaultTimeout(Number(process.env.STICH_PATIENCE_MS ?? 60_000));
  await context.addInitScript((pace) => {
    // The oldest browsers that the build targets have none of these.
    for (const [owner, name] of [
      [URL, "canParse"],
      [AbortSignal, "any"],
      [Object, "groupBy"],
      [Promise, "withResolvers"],
    ]) {
      delete owner[name];
    }
    addEventListener("securitypolicyviolation", (it) => {
      if (it.effectiveDirective !== "connect-src")
        throw new Error(`${it.effectiveDirective} is violated`);
    });
    if (location.href !== "about:blank")
      localStorage["stich-table/1/preferences"] ??= JSON.stringify({ pace });
  }, pace);
  const errors = [];
  context.on("weberror", (it) => errors.push(it.error()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const matchIdOf = (page) => /match=(\w+)/.exec(page.url())[1];
export const hand = (page) =>
  page.locator(".hand .card").evaluateAll((cards) => cards.map((it) => it.ariaLabel));

/** Waits until a text is in the page, perhaps below the fold. */
export const find = (page, text) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

/** Waits until a text, or an element, is whole on the screen and not covered. */
export async function see(page, what) {
  const all = what.first ? what : page.getByText(what);
  await all.first().waitFor({ state: "attached" });
  for (let tries = 0; tries < 100; tries++) {
    if ((await all.evaluateAll(areOnScreen)).includes(true)) return;
    await sleep(100);
  }
  await picture(page, "not-on-screen");
  assert.fail(`${what} is not on the screen, at ${JSON.stringify(page.viewportSize())}`);
}

/** Runs in the page. */
export function areOnScreen(elements) {
  const isOnScreen = (element) =>
    new Promise((resolve) => {
      const observer = new IntersectionObserver(
        ([{ intersectionRatio, boundingClientRect: box }]) => {
          observer.disconnect();
          const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
          const isWhole =
            intersectionRatio > 0.97 &&
            box.width > 4 &&
            element.scrollHeight <= element.clientHeight + 3;
          resolve(isWhole && (element.contains(top) || top?.contains(element)));
        },
      );
      observer.observe(element);
    });
  return Promise.all(elements.map(isOnScreen));
}

/** Each card's corner, where its rank is, can be seen and touched. */
export async function assertCardsShow(page, selector) {
  const covered = await page.locator(selector).evaluateAll((cards) =>
    cards.flatMap((card) => {
      const { x, y, width, height } = card.querySelector(":scope > text").getBoundingClientRect();
      return card.contains(document.elementFromPoint(x + width / 2, y + height / 2))
        ? []
        : card.ariaLabel;
    }),
  );
  assert.deepEqual(covered, [], `at ${JSON.stringify(page.viewportSize())}`);
}

export async function sitDown(page, name) {
  await page.locator("input[name=name]").fill(name);
  await page.locator("input[name=name]").press("Enter");
}

export async function inviteFriends(page, name, access) {
  await page.getByRole("radio", { name: "Friends" }).check();
  if (access) await page.getByLabel("Who may join").selectOption(access);
  await sitDown(page, name);
}

export const linkIn = (page, name) => page.getByRole("textbox", { name }).inputValue();

/** Waits for the page's turn, for as long as the others move. False once the match is over. */
export async function nextTurn(page) {
  const change = (before) => {
    if (document.querySelector(".table.over")) return "over";
    if (document.querySelector(".playable")) return "turn";
    const history = document.querySelector(".history")?.textContent;
    return history !== before && history;
  };
  let seen;
  while (seen !== "turn" && seen !== "over")
    seen = await (await page.waitForFunction(change, seen)).jsonValue();
  return seen === "turn";
}

/** Makes a move with `press`, and waits until the table shows it. */
export async function move(page, press = clickFirst) {
  const before = await page.locator(".history").textContent();
  await press(page);
  await page.waitForFunction(
    (before) => document.querySelector(".history").textContent !== before,
    before,
  );
}

/** A real click on the first playable card, where it shows. */
async function clickFirst(page) {
  const first = page.locator(".playable").first();
  await first.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await first.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 3);
}

/** Always the first move would make one match in nine of Bauernheinrich go round in circles. */
export async function tapAnyCard(page) {
  const cards = await page.locator(".hand .playable").all();
  const chosen = cards[Math.floor(Math.random() * cards.length)] ?? page.locator(".playable");
  const hasTouch = await page.evaluate(() => navigator.maxTouchPoints > 0);
  await chosen[hasTouch ? "tap" : "click"]({ position: { x: 8, y: 12 } });
}

export async function playToTheEnd(page, press) {
  while (await nextTurn(page)) await move(page, press);
}

/** STICH_SCREENSHOTS names a folder for pictures. */
export async function picture(page, name) {
  if (process.env.STICH_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.STICH_SCREENSHOTS, `${name}.png`) });
}

/** Checks the page against WCAG and the screen's width. */
export async function inspect(page, name) {
  await picture(page, name);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize().width, `${name} fits the screen`);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].target}`),
    [],
  );
}

/** A seat for the Node client, whose text a browser can then be given. */
export function keptSeat() {
  const store = { name: "a test's seat", text: undefined };
  store.load = async () => store.text;
  store.save = async (text) => (store.text = text);
  store.remove = () => store.save(undefined);
  return store;
}

export async function visitWithSeat(t, browser, table, { text }, device) {
  const page = await visit(t, browser, table.url, device);
  const { matchId } = JSON.parse(text).request;
  await page.evaluate(
    ([key, text]) => (localStorage[key] = text),
    [`stich-table/1/${table.url}seat/${matchId}`, text],
  );
  await page.goto(`${table.url}#match=${matchId}`);
  return page;
}
