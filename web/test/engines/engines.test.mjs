// A match and its replay in Firefox, and in WebKit. STICH_AUDITOR holds the offline auditor.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { ROOT } from "../../../client/typescript/test/support.mjs";
import { Table } from "../support.mjs";

const table = await new Table().start();
after(() => table.stop());

async function firefox(t) {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.setViewport({ width: 375, height: 553 });
  return {
    open: (url) => page.goto(url),
    run: (script, ...args) => page.evaluate(script, ...args),
    click: (x, y) => page.mouse.click(x, y),
    picture: () => page.screenshot(),
  };
}

/** By the WebDriver protocol, on a display that the caller provides. */
async function webkit(t) {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  let url = `http://127.0.0.1:${port}`;
  const call = async (path, body, method = body ? "POST" : "GET") => {
    const { value } = await (
      await fetch(url + path, { method, body: JSON.stringify(body) })
    ).json();
    assert.equal(value?.error, undefined, value?.message);
    return value;
  };
  t.after(() => call("", undefined, "DELETE").finally(() => driver.kill()));
  await until(() => call("/status").catch(() => undefined));
  url += `/session/${(await call("/session", { capabilities: {} })).sessionId}`;
  const pointer = (x, y) => [
    { type: "pointerMove", x, y, duration: 0 },
    { type: "pointerDown", button: 0 },
    { type: "pointerUp", button: 0 },
  ];
  return {
    open: (url) => call("/url", { url }),
    run: (script, ...args) =>
      call("/execute/sync", { script: `return (${script})(...arguments)`, args }),
    click: (x, y) =>
      call("/actions", { actions: [{ type: "pointer", id: "mouse", actions: pointer(x, y) }] }),
    picture: async () => Buffer.from(await call("/screenshot"), "base64"),
  };
}

async function until(look) {
  for (let tries = 0; tries < 900; tries++) {
    const found = await look();
    if (found) return found;
    await sleep(100);
  }
  assert.fail(`${look} found nothing`);
}

for (const open of [firefox, webkit]) {
  test(`a match is played, replayed and audited in ${open.name}`, async (t) => {
    const browser = await open(t);
    const textOf = (selector) =>
      browser.run((it) => document.querySelector(it)?.textContent, selector);
    const click = async (selector) => {
      const [x, y] = await until(() =>
        browser.run((it) => {
          document.querySelector(it)?.scrollIntoView({ block: "nearest" });
          const box = document.querySelector(it)?.getBoundingClientRect();
          return box && [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 3)];
        }, selector),
      );
      await browser.click(x, y);
    };
    const picture = async (name) => {
      const folder = process.env.STICH_SCREENSHOTS;
      if (folder) writeFileSync(join(folder, `${open.name}-${name}.png`), await browser.picture());
    };

    await browser.open(table.url);
    await until(() => textOf("form .primary"));
    await browser.run(() => {
      localStorage["stich-table/1/preferences"] = JSON.stringify({ pace: "instant" });
      document.querySelector("[name=name]").value = "Anna";
    });
    await click("form .primary");
    for (let turn = 0; !(await textOf(".table.over")); turn++) {
      await click(".playable, .table.over h2");
      if (turn === 0) await picture("table");
      await sleep(200);
    }
    assert.match(await textOf(".proof"), /1 deal shuffled again here/);
    await click(".result a");
    await click(".keys button:nth-child(5)");
    await until(async () => /leads/.test(await textOf(".story")));
    assert.equal(await textOf(".verdict"), "Valid");
    await picture("replay");

    await browser.open(pathToFileURL(join(process.env.STICH_AUDITOR, "stich-auditor.html")).href);
    await until(() => textOf(".drop"));
    const files = ["rewritten.stich", "anna.json"].map((it) => [
      it,
      [...readFileSync(join(ROOT, "docs/examples", it))],
    ]);
    await browser.run((files) => {
      const [input, transfer] = [document.querySelector("[type=file]"), new DataTransfer()];
      for (const [name, bytes] of files)
        transfer.items.add(new File([Uint8Array.from(bytes)], name));
      input.files = transfer.files;
      input.dispatchEvent(new Event("change"));
    }, files);
    assert.match(await until(() => textOf(".report")), /Invalid.*The history was rewritten/);
  });
}
