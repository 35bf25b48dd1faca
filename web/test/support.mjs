// The table as a player meets it: started by `scripts/table`, and opened in Chromium.
import axe from "axe-core";
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { connect } from "stich-client/node";
import { BIN, ROOT, firstLine, scratch, stop } from "../../client/typescript/test/support.mjs";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = {
  viewport: { width: 360, height: 700 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
};

export function startScript(flags, stderr = "inherit") {
  const options = { stdio: ["ignore", "pipe", stderr], env: { ...process.env, STICH_BIN: BIN } };
  return spawn(join(ROOT, "scripts/table"), flags, options);
}

/** `start` after `stop` brings it back on the same ports and data. */
export class Table {
  port = 0;
  serverPort = 0;
  data = scratch("data");

  async start(flags = ["--server-port", String(this.serverPort), "--data", this.data]) {
    this.child = startScript(["--port", String(this.port), ...flags]);
    this.url = (await firstLine(this.child)).replace("The table is at ", "");
    this.port = new URL(this.url).port;
    const config = await (await fetch(`${this.url}config.json`)).json();
    this.serverPort = config.serverPort;
    this.client = connect(config.server ?? `127.0.0.1:${this.serverPort}`);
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
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  context.setDefaultTimeout(60_000);
  await context.addInitScript((pace) => {
    localStorage["stich-table/1/preferences"] ??= JSON.stringify({ pace });
  }, pace);
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const see = (page, text) => page.getByText(text).first().waitFor();
export const hand = (page) =>
  page.locator(".hand .card").evaluateAll((cards) => cards.map((it) => it.ariaLabel));

/** Waits for the page's turn. False once the match is over. */
export async function nextTurn(page) {
  const found = await page.waitForFunction(() =>
    document.querySelector("[aria-label=Result]")
      ? "over"
      : document.querySelector(".playable") && "turn",
  );
  return (await found.jsonValue()) === "turn";
}

/** Makes a move with `press`, and waits until the table shows it. */
export async function move(page, press = clickFirst) {
  const moment = () => document.querySelector("[role=log]").textContent;
  const before = await page.evaluate(moment);
  await press(page);
  await page.waitForFunction(
    // The log leaves out a long run of bots' moves, and with it a player's last card.
    (before) =>
      document.querySelector("[role=log]").textContent !== before ||
      document.querySelector("[aria-label=Result]"),
    before,
  );
}

/** A real click on the first playable card, where it shows. */
async function clickFirst(page) {
  const { x, y, width, height } = await page.locator(".playable").first().boundingBox();
  await page.mouse.click(x + width / 2, y + height / 3);
}

export async function playToTheEnd(page, press) {
  while (await nextTurn(page)) await move(page, press);
}

/** Checks the page against WCAG and the screen's width. STICH_SCREENSHOTS names a folder for pictures. */
export async function inspect(page, name) {
  if (process.env.STICH_SCREENSHOTS) {
    await page.screenshot({ path: join(process.env.STICH_SCREENSHOTS, `${name}.png`) });
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize().width, `${name} fits the screen`);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].target}`),
    [],
  );
}
