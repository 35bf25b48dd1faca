// Run by tests/integration/html.sh, which sets CASES, SCRATCH, SCREENSHOTS and CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

const { CASES, SCRATCH, SCREENSHOTS, CHROMIUM } = process.env;
const SIZES = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 780 } };

const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-quic"] });
after(() => browser.close());

const replay = (...args) => execFileSync("stich-replay", args, { encoding: "utf8" });
const sample = (name) => join(CASES, name);

let files = 0;
function html(source, ...flags) {
  const file = join(SCRATCH, `${files++}.html`);
  replay("html", source, "--output", file, ...flags);
  return file;
}

function transcript(text) {
  const file = join(SCRATCH, `${files++}.txt`);
  writeFileSync(file, text);
  return file;
}

/** So many games, each dealt and played like one of the two in the sample. */
function tournament(games) {
  const text = readFileSync(sample("hardenberg.txt"), "utf8").replace(/\w request-end/, "");
  const rounds = text.split(/^(?=deal N)/m).slice(1);
  const round = (_, i) => `dealer ${"NESW"[(i % 10) % 4]}\n${rounds[i % 10]}`;
  const all = Array.from({ length: games * 5 }, round).join("");
  return transcript(`game hardenberg\noption max-games ${games}\n${all}`);
}

/** Every test also fails on a script error, a blocked load, a dialog or any second request. */
async function open(t, file, { link = "", size = "desktop" } = {}) {
  const isMobile = size === "phone";
  const options = { viewport: SIZES[size], isMobile, hasTouch: isMobile, reducedMotion: "reduce" };
  const page = await browser.newPage({ ...options, deviceScaleFactor: isMobile ? 2 : 1 });
  const [address, trouble] = [pathToFileURL(file).href, []];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (it) => it.type() === "error" && trouble.push(it.text()));
  page.on("dialog", (it) => trouble.push(it.message()) && it.dismiss());
  page.on("request", (it) => it.url().startsWith(address) || trouble.push(it.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(address + link);
  assert.deepEqual(trouble, []);
  return page;
}

const at = (page) => page.getAttribute("body", "data-at");

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  return at(page);
}

/** The cards that lie face up, as the terminal writes them. */
async function faces(page, selector = ".card") {
  const codes = await page.$$eval(selector, (all) => all.map((it) => it.dataset.card));
  const name = ([rank, suit]) => "♣♠♥♦"["CSHD".indexOf(suit)] + rank.replace("T", "10");
  return codes.filter((code) => code !== "??").map(name);
}

const cardsIn = (text) => [...new Set(text.match(/[♣♠♥♦](10|[2-9JQKA])/g))].sort();

const [hardenberg, bauernheinrich] = ["hardenberg", "bauernheinrich"].map((game) =>
  html(sample(`${game}.stich`)),
);

test("keys and buttons move by event, trick and round", async (t) => {
  const page = await open(t, hardenberg);
  assert.equal(await at(page), "7");
  assert.equal(await press(page, "ArrowRight"), "8");
  assert.equal(await page.textContent("#story"), "East leads ♠A.");
  assert.deepEqual(await faces(page, ".legal"), ["♠2", "♠3", "♠4", "♠Q"]);
  assert.equal(await press(page, "t", "t", "Shift+T"), "11");
  assert.equal(await press(page, "r"), "61.2");
  assert.equal(await press(page, "ArrowLeft"), "61");
  assert.equal((await faces(page, "[data-where=trick]")).length, 4);
  assert.equal(await press(page, "Shift+R"), "7");
  assert.equal(await press(page, "f"), "39");
  assert.equal(await press(page, "g", "9", "9", "Enter"), "99");
  assert.equal(await press(page, "End", "ArrowRight"), "530");
  assert.equal(await press(page, "Home", "ArrowLeft"), "1");
  for (const name of ["Forward a round", "Forward a trick", "Forward", "Forward", "Back"]) {
    await page.getByRole("button", { name, exact: true }).click();
  }
  assert.equal(await at(page), "12");
});

test("it plays by itself, and stops at the end", async (t) => {
  const page = await open(t, bauernheinrich, { link: "#at=90" });
  await press(page, "+", "+", "+", "Space");
  await page.waitForSelector("body[data-at='95']");
  assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
});

test("a link opens its step, and the address follows the replay", async (t) => {
  const page = await open(t, hardenberg, { link: "#at=61.2&as=W" });
  assert.equal(await at(page), "61.2");
  assert.equal((await faces(page)).length, 13);
  await press(page, "ArrowRight", "n");
  await page.waitForURL(/#at=62&as=N$/);
  await page.locator("#findings a").first().click();
  await page.waitForSelector("body[data-at='39']");
  assert.equal(await at(await open(t, hardenberg, { link: "#at=%3Cb%3E&as=x" })), "7");
});

for (const [game, file] of Object.entries({ hardenberg, bauernheinrich })) {
  test(`${game}: back and then forward is the same as going straight there`, async (t) => {
    const page = await open(t, file, { link: "#at=1&as=E" });
    const [steps, unequal] = await page.evaluate(() => {
      const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
      const card = (it) => [it.className, it.dataset.card, it.style.transform].join();
      const picture = () => {
        const cards = [...document.querySelectorAll(".card")].map(card).sort();
        return [document.querySelector("aside").textContent, ...cards].join();
      };
      const pictures = new Map();
      for (; !pictures.has(document.body.dataset.at); press("ArrowRight")) {
        pictures.set(document.body.dataset.at, picture());
      }
      const unequal = [...pictures].reverse().filter(([, expected]) => {
        const differs = picture() !== expected;
        press("ArrowLeft");
        return differs;
      });
      return [pictures.size, unequal.map(([id]) => id)];
    });
    assert.equal(steps, game === "hardenberg" ? 539 : 95);
    assert.deepEqual(unequal, []);
  });

  test(`${game}: each seat sees the cards that show prints for it`, async (t) => {
    const page = await open(t, html(sample(`${game}.stich`), "--no-review"));
    for (const number of ["7", "30", "47", "81"]) {
      for (const seat of "nesw") {
        await press(page, seat, "g", ...number, "Enter");
        const words = (await page.textContent("#now")) + (await page.textContent("#caption"));
        const printed = replay("show", sample(`${game}.stich`), "--at", number, "--as", seat);
        assert.deepEqual(cardsIn(words + (await faces(page))), cardsIn(printed));
      }
    }
  });
}

test("it marks what review lists, and to a seat only its own moves", async (t) => {
  const { decisions } = JSON.parse(replay("review", sample("bauernheinrich.stich"), "--json"));
  const costly = (seats) =>
    decisions.filter((it) => it.costly && seats.includes(it.seat)).map((it) => `event ${it.at}`);
  const page = await open(t, bauernheinrich);
  assert.deepEqual(await page.locator("#advice a").allTextContents(), costly("NESW"));
  assert.equal(`event ${await press(page, "s", "m")}`, costly("S")[0]);
  assert.deepEqual(await page.locator("#advice a").allTextContents(), costly("S"));
  assert.match(await page.textContent("#remarks"), /^Costly: South's/);
});

test("a match that fails its audit opens up to the fault, and says why", async (t) => {
  const page = await open(t, html(sample("hardenberg-jack-must-be-followed.txt")));
  assert.equal(await page.textContent("#verdict"), "Audit: invalid");
  await page.click("#marks .fault");
  assert.match(await page.textContent("#remarks"), /North must follow ♠J with a jack and holds/);
  await page.screenshot({ path: join(SCREENSHOTS, "desktop-finding.png"), fullPage: true });
  await press(page, "w");
  assert.match(await page.textContent("#remarks"), /MUST_FOLLOW_SUIT/);
  assert.doesNotMatch(await page.innerText("body"), /♥J/);
});

test("a round that is still secret lies face down", async (t) => {
  const page = await open(t, html(sample("hardenberg-running.stich")), { link: "#at=59.2" });
  assert.deepEqual([await page.locator(".card").count(), await faces(page)], [52, []]);
  assert.equal(await page.textContent("#verdict"), "Audit: unfinished");
});

test("names stay text", async (t) => {
  const name = `</script><img src=x onerror=alert(1)><!-- {{script}} &amp; "$&" ${"W".repeat(99)}`;
  const text = readFileSync(sample("bauernheinrich.txt"), "utf8");
  const file = html(transcript(text.replace(/^(player \w) .*/gm, (_, it) => `${it} ${name}`)));
  const page = await open(t, file, { link: "#at=999", size: "phone" });
  assert.deepEqual(await page.locator(".plate bdi").allTextContents(), Array(4).fill(name));
  assert.ok((await page.textContent("#story")).includes(name));
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), SIZES.phone.width);
});

test("one game stays under 500 KiB", (t) => {
  const { size } = statSync(html(tournament(1)));
  assert.ok(size < 500 * 1024);
  t.diagnostic(`${Math.round(size / 1024)} KiB`);
});

test("a hundred games open, and step at their far end", async (t) => {
  const file = html(tournament(100));
  const page = await open(t, file);
  const opened = await page.evaluate(() => performance.getEntriesByType("navigation")[0].duration);
  await press(page, "End", "Shift+R");
  assert.equal(await page.textContent("#heading"), "Game 100, round 500: solitaire");
  const step = await page.evaluate(() => {
    const start = performance.now();
    for (let i = 0; i < 100; i++) {
      document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
    }
    return (performance.now() - start) / 100;
  });
  assert.match(await page.textContent("#heading"), /round 498/);
  await page.screenshot({ path: join(SCREENSHOTS, "desktop-hundred.png") });
  const size = Math.round(statSync(file).size / 1024);
  t.diagnostic(`${size} KiB, open in ${Math.round(opened)} ms, ${step.toFixed(1)} ms a step`);
});

for (const size of Object.keys(SIZES)) {
  for (const [name, file, link] of [
    ["trick", hardenberg, "#at=74"],
    ["deal", hardenberg, "#at=7"],
    ["solitaire", hardenberg, "#at=246&as=N"],
    ["end", hardenberg, "#at=530"],
    ["bauernheinrich", bauernheinrich, "#at=47&as=W"],
  ]) {
    test(`${size}, ${name}: every card's corner shows`, async (t) => {
      const page = await open(t, file, { link, size });
      await page.screenshot({ path: join(SCREENSHOTS, `${size}-${name}.png`) });
      const covered = await page.$$eval(".card:not([data-card='??'])", (cards) => {
        const isCovered = (card) => {
          const { x, y, width, height } = card.querySelector(".rank").getBoundingClientRect();
          return !card.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        };
        return cards.filter(isCovered).map((card) => card.dataset.card);
      });
      assert.deepEqual(covered, []);
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.equal(width, SIZES[size].width);
    });
  }

  test(`${size}: axe finds no barrier to access`, async (t) => {
    const page = await open(t, bauernheinrich, { link: "#at=47&as=W", size });
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => window.axe.run());
    assert.deepEqual(
      violations.map((it) => `${it.id}: ${it.nodes[0].html}`),
      [],
    );
  });
}
