// The offline auditor that scripts/auditor has built into STICH_AUDITOR, and the served page's screen.
import { fromBinary } from "@bufbuild/protobuf";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { MatchRecordSchema, formatReceipt } from "stich-client/node";
import { ROOT, run, scratch } from "../../../client/typescript/test/support.mjs";
import {
  DESKTOP,
  GERMAN,
  PHONE,
  Table,
  button,
  find,
  inspect,
  launch,
  see,
  visit,
} from "../support.mjs";

const FILE = join(process.env.STICH_AUDITOR, "stich-auditor.html");
const { StichError, Verdict, replay } = await import(
  join(process.env.STICH_AUDITOR, "stich-audit.mjs")
);
const table = await new Table().start();
const browser = await launch();
after(() => Promise.all([browser.close(), table.stop()]));

const example = (name) => join(ROOT, "docs/examples", name);
const cases = readdirSync(join(ROOT, "tests/cases"))
  .filter((it) => /\.(stich|txt)$/.test(it))
  .map((it) => join(ROOT, "tests/cases", it));

async function byCommand(file) {
  return JSON.parse(
    await run("stich-replay", "audit", file, "--json").catch((error) => error.stdout),
  );
}

/** The test fails if it asks for anything but itself. */
async function offline(t, device = DESKTOP) {
  const page = await visit(t, browser, "about:blank", { ...device, offline: true });
  const requests = [];
  page.on("request", (it) => requests.push(it.url()));
  t.after(() =>
    assert.deepEqual(
      requests.filter((it) => !/^(blob|data):/.test(it)),
      [pathToFileURL(FILE).href],
    ),
  );
  await page.goto(pathToFileURL(FILE).href);
  return page;
}

const served = (t, device) => visit(t, browser, `${table.url}#audit`, device);
const choose = (page, ...files) => page.locator("input[type=file]").setInputFiles(files);

async function drop(page, path) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    },
    [path.split("/").at(-1), [...readFileSync(path)]],
  );
  await page.dispatchEvent(".bar", "drop", { dataTransfer });
}

for (const [name, open, word] of [
  ["offline", offline, "This verdict was worked out in this browser."],
  ["served", served, "This verdict is the word of this server's operator."],
]) {
  test(`${name}, a rewritten history is caught with Anna's receipt`, async (t) => {
    const page = await open(t, PHONE);
    await drop(page, example("anna.json"));
    await see(page, "Now add the record");
    await button(page, "Take away anna.json").click();
    await drop(page, example("rewritten.stich"));
    await see(page, page.locator(".report").getByText("Valid", { exact: true }));
    await find(page, "The signer is not confirmed");
    await drop(page, example("anna.json"));
    await see(page, "Invalid");
    await see(page, "a history that this record does not have");
    await see(page, page.locator(".report").getByText(word));
    await inspect(page, `auditor-${name}`);

    await page.getByRole("link", { name: /^Replay/ }).click();
    await see(
      page,
      page.locator(".now").getByText("a history that this record does not have").first(),
    );
    await page.goBack();
    await choose(page, example("friday.stich"));
    await see(page, page.locator(".report").getByText("Valid", { exact: true }));
    await find(page, "The signer is confirmed");
  });

  test(`${name}, a typed transcript gets a verdict, a replay, a review and an answer, in German`, async (t) => {
    const page = await open(t, { ...DESKTOP, ...GERMAN });
    await page.locator("textarea").fill(await page.locator("textarea").getAttribute("placeholder"));
    await button(page, "Text prüfen").click();
    await see(page, "Nicht beendet");
    await page.locator("textarea").fill("game hardenberg\nE Kreuz X");
    await button(page, "Text prüfen").click();
    await see(page, "Nicht lesbar");
    await page
      .locator("textarea")
      .fill(readFileSync(join(ROOT, "tests/cases/hardenberg.txt"), "utf8"));
    await button(page, "Text prüfen").click();
    await see(page, "Alle Züge und Punkte folgen den Regeln.");
    await page.getByRole("link", { name: /^Nachspielen/ }).click();
    await button(page, "Weiter").click();
    await see(page, "spielt Pik-Ass aus");
    await page.getByLabel("Wann").selectOption("Als nächster Zug, von Carla");
    await page.getByLabel("Wert").selectOption("K");
    await button(page, "Probieren").click();
    await see(page, "Nicht erlaubt. Carla bekäme zu hören: „Du musst Pik bedienen.“");
    await page.getByLabel("Wert").selectOption("D");
    await page.locator("select[name=move]").selectOption("Pik");
    await button(page, "Probieren").click();
    await see(page, /^Erlaubt\./);
    await find(page, "Der teuerste steht oben.");
    await inspect(page, `auditor-replay-${name}`);
    const { decisions } = JSON.parse(
      await run("stich-replay", "review", join(ROOT, "tests/cases/hardenberg.txt"), "--json"),
    );
    const costly = decisions.filter((it) => it.costly).sort((a, b) => b.cost - a.cost);
    assert.deepEqual(
      await page.locator(".remarks.costly a").allTextContents(),
      costly.map((it) => `Schritt ${it.at}`),
    );
  });
}

test("the page's and the module's verdicts are the command's, on all the cases", async (t) => {
  const page = await offline(t);
  assert.ok(cases.length > 30);
  for (const file of cases) {
    const { verdict, findings } = await byCommand(file);
    const audit = await replay(readFileSync(file)).audit();
    assert.equal(Verdict[audit.verdict].toLowerCase(), verdict, file);
    assert.deepEqual(
      audit.findings.map((it) => [it.reason, it.message]),
      findings.map((it) => [it.reason, it.message]),
    );

    await choose(page, file);
    await page.locator(".report").waitFor();
    const shown = await page.locator(".report .verdict").textContent();
    assert.equal(shown.replace("Could not be read", "Invalid").toLowerCase(), verdict, file);
    assert.deepEqual(
      await page.locator(".finding [lang=en]").allTextContents(),
      findings.map((it) => it.message),
    );
    await page.getByRole("button", { name: /^Take away/ }).click();
    await page.locator(".report").waitFor({ state: "detached" });
  }
});

test("files that are no match are refused by name or cause, and the page goes on", async (t) => {
  const page = await offline(t, PHONE);
  const file = (name, content) => {
    const path = scratch(name);
    writeFileSync(path, content);
    return path;
  };
  for (const [files, words] of [
    [[file("photo.jpg", Buffer.from([255, 216, 255, 0, 1, 2]))], "not a record or a transcript"],
    [[file("package.json", '{"name": "x"}')], "package.json is JSON, but holds no receipt."],
    [[file("film.mp4", Buffer.alloc(33 << 20))], "film.mp4 is larger than 32 MiB"],
    [[example("friday.stich"), example("rewritten.stich")], "one match at a time"],
  ]) {
    await choose(page, ...files);
    await see(page, words);
  }
  const utf16 = Buffer.from(`\ufeff${readFileSync(example("anna.json"), "utf8")}`, "utf16le");
  await choose(page, example("rewritten.stich"), file("anna.txt", utf16));
  await see(page, "a history that this record does not have");

  // Every player's download has the same name.
  const { receipt } = fromBinary(MatchRecordSchema, readFileSync(example("rewritten.stich")));
  await choose(page, file("anna.txt", formatReceipt(receipt)));
  await find(page, "receipt for event 151");
  await see(page, "a history that this record does not have");
  await choose(page, example("season/week-1.stich"));
  await see(page, page.locator(".report .valid"));
  await find(page, "it is for another match");

  const evening = ["bauernheinrich.txt", "hardenberg-jack-must-be-followed.txt"].map((it) =>
    readFileSync(join(ROOT, "tests/cases", it)),
  );
  await choose(page, file("evening.txt", evening.join("\n")));
  await page.getByLabel("Which match").selectOption("Match 2 of 2");
  await see(page, "Suit was not followed.");
  await choose(page, example("friday.stich"));
  await page.getByLabel("The server's key").fill("ab".repeat(32));
  await see(page, "Another key has signed this.");
});

test("the module does in Node what the manual says", async () => {
  const manual = readFileSync(join(ROOT, "docs/auditor.md"), "utf8");
  const [, code, output] = /```js\n(.*?)```\s+```text\n(.*?)```/s.exec(manual);
  const program = join(process.env.STICH_AUDITOR, "check.mjs");
  writeFileSync(program, code);
  assert.equal(execFileSync("node", [program], { cwd: example("."), encoding: "utf8" }), output);
  assert.ok(
    (await replay(readFileSync(example("friday.stich"))).suggest({ sequence: 8 })).moves.length > 0,
  );
  await assert.rejects(
    replay(Buffer.from("hello")).audit(),
    (it) => it instanceof StichError && it.reason === "MALFORMED",
  );
});

test("the file is under 3 MB, and works beside the page", async (t) => {
  assert.ok(statSync(FILE).size < 3_000_000);
  const page = await offline(t);
  const started = performance.now();
  await choose(page, example("friday.stich"));
  await page.locator(".report").waitFor();
  assert.equal(page.workers().length, 1);
  t.diagnostic(
    `${statSync(FILE).size} bytes; friday.stich audited in ${Math.round(performance.now() - started)} ms`,
  );
});
