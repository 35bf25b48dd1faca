// The viewer, as `stich-replay html` writes it.
import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, run, scratch } from "../../client/typescript/test/support.mjs";
import {
  DESKTOP,
  GERMAN,
  PHONE,
  SMALL_SCREENS,
  assertCardsShow,
  button,
  inspect,
  launch,
  picture,
  see,
  visit,
} from "./support.mjs";

const browser = await launch();
after(() => browser.close());

const sample = (name) => `${ROOT}/tests/cases/${name}`;

async function html(source, ...flags) {
  const file = scratch("replay.html");
  await run("stich-replay", "html", source, "--output", file, ...flags);
  return file;
}

function transcript(text) {
  const file = scratch("match.txt");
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

/** With no network. */
async function open(t, file, link = "", device = DESKTOP) {
  const page = await visit(t, browser, pathToFileURL(file).href + link, {
    ...device,
    offline: true,
  });
  await page.locator(".replay").waitFor();
  return page;
}

const at = (page) => page.getAttribute(".replay", "data-at");

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  return at(page);
}

const faces = (page, selector = "[data-card]") =>
  page.$$eval(selector, (all) => all.map((it) => it.dataset.card));
const asCode = (text) => text.slice(1).replace("10", "T") + "CSHD"["♣♠♥♦".indexOf(text[0])];

const [hardenberg, bauernheinrich] = await Promise.all(
  ["hardenberg", "bauernheinrich"].map((game) => html(sample(`${game}.stich`))),
);

test("keys and buttons move by event, trick and round", async (t) => {
  const page = await open(t, hardenberg);
  assert.equal(await at(page), "7");
  assert.equal(await press(page, "ArrowRight"), "8");
  assert.equal(await page.textContent(".story"), "Björn leads ♠A.");
  assert.deepEqual(await faces(page, ".legal"), ["2S", "3S", "4S", "QS"]);
  assert.equal(await press(page, "t", "t", "Shift+T"), "11");
  assert.equal(await press(page, "r"), "61.2");
  assert.equal(await press(page, "ArrowLeft"), "61");
  assert.equal(await page.locator(".trick .card").count(), 4);
  assert.equal(await press(page, "Shift+R"), "7");
  assert.equal(await press(page, "f"), "39");
  assert.equal(await press(page, "g", "9", "9", "Enter"), "99");
  assert.equal(await press(page, "End", "ArrowRight"), "530");
  assert.equal(await press(page, "Home", "ArrowLeft"), "1");
  for (const name of ["Forward a round", "Forward a trick", "Forward", "Forward", "Back"])
    await button(page, name).click();
  assert.equal(await at(page), "12");
});

test("it plays by itself, keeps a number that is being typed, and stops at the end", async (t) => {
  const page = await open(t, bauernheinrich, "#at=80");
  await press(page, "+", "+", "+", "Space", "g", "1");
  await page.waitForSelector("[data-at='95']");
  assert.equal(await button(page, "Play").getAttribute("aria-pressed"), "false");
  assert.equal(await press(page, "2", "Enter"), "12");
});

test("a link opens its step and no more hands than it names, and the address follows", async (t) => {
  const page = await open(t, hardenberg, "#at=61.2&as=W");
  assert.equal(await at(page), "61.2");
  await press(page, "ArrowRight", "n");
  await page.waitForURL(/#at=62&as=N$/);
  await button(page, "South").click();
  await press(page, "ArrowDown", "ArrowUp", "ArrowUp");
  assert.equal(await page.locator(".eyes [aria-pressed=true]").textContent(), "South");

  const address = page.url().replace(/#.*/, "");
  for (const [as, cards] of [
    ["south", 13],
    ["S.", 13],
    ["S%29", 13],
    ["Süd", 13],
    ["x", 0],
    ["spectator", 0],
    ["", 0],
    ["all", 52],
  ]) {
    await page.goto(`${address}#at=7&as=${as}`);
    await page.waitForSelector("[data-at='7']");
    assert.equal((await faces(page)).length, cards, as);
    assert.equal((await faces(page, ".at-near [data-card]")).includes("KC"), cards > 0, as);
    await press(page, "ArrowRight");
  }
  assert.equal(await at(await open(t, hardenberg, "#at=%3Cb%3E")), "7");
  const asEast = await open(
    t,
    await html(sample("hardenberg.stich"), "--at", "22", "--as", "E", "--no-review"),
  );
  assert.deepEqual([await at(asEast), (await faces(asEast)).length], ["22", 9]);
});

for (const [game, file, device] of [
  ["hardenberg", hardenberg, DESKTOP],
  ["bauernheinrich", bauernheinrich, { ...DESKTOP, ...GERMAN }],
]) {
  test(`${game}: at no step does any seat's page name a card that it cannot see`, async (t) => {
    const page = await open(t, file, "#at=1", device);
    const { steps, hiddenInAll, leaks } = await page.evaluate(async () => {
      const press = async (key) => dispatchEvent(new KeyboardEvent("keydown", { key })) + (await 0);
      const root = document.getElementById("app");
      const held = () => [...root.querySelectorAll("[data-card]")].map((it) => it.dataset.card);
      const spellings = ([letter, suitLetter]) => {
        const [suit, court, number] = [
          "CSHD".indexOf(suitLetter),
          "JQKA".indexOf(letter),
          letter.replace("T", "10"),
        ];
        return [
          "♣♠♥♦"[suit] + number,
          `${["jack", "queen", "king", "ace"][court] ?? number} of ${["clubs", "spades", "hearts", "diamonds"][suit]}`,
          `${["Kreuz", "Pik", "Herz", "Karo"][suit]}-${["Bube", "Dame", "König", "Ass"][court] ?? number}`,
          `"${letter}${suitLetter}"`,
        ];
      };
      const hands = [];
      for (let last; last !== root.querySelector(".replay").dataset.at; await press("ArrowRight")) {
        last = root.querySelector(".replay").dataset.at;
        hands.push(held());
      }
      const leaks = [];
      let hiddenInAll = 0;
      for (const seat of "nesw") {
        await press(seat);
        await press("Home");
        for (const all of hands) {
          // With every tooltip and label, but without the aim, which names ♣K in any hand.
          const text = root.innerHTML.replace(root.querySelector(".round-aim").outerHTML, "");
          const shown = held();
          const hidden = all.filter((it) => !shown.includes(it));
          hiddenInAll += hidden.length;
          const named = hidden.flatMap(spellings).filter((it) => text.includes(it));
          leaks.push(
            ...named.map((it) => `${it} at ${root.querySelector(".replay").dataset.at} as ${seat}`),
          );
          await press("ArrowRight");
        }
      }
      return { steps: hands.length, hiddenInAll, leaks };
    });
    assert.equal(steps, game === "hardenberg" ? 539 : 95);
    assert.ok(hiddenInAll > 20 * steps, `${hiddenInAll} cards were hidden`);
    assert.deepEqual(leaks.slice(0, 10), []);
  });

  test(`${game}: each seat sees in the hands what show prints for it`, async (t) => {
    const page = await open(t, file);
    for (const [number, seat] of [
      ["7", "n"],
      ["30", "e"],
      ["47", "w"],
      ["81", "s"],
    ]) {
      await press(page, "a", "g", ...number, "Enter");
      const all = await faces(page);
      await press(page, seat);
      const printed = await run(
        "stich-replay",
        "show",
        sample(`${game}.stich`),
        "--at",
        number,
        "--as",
        seat,
      );
      const named = printed.match(/[♣♠♥♦](10|[2-9JQKA])/g).map(asCode);
      assert.deepEqual((await faces(page)).sort(), all.filter((it) => named.includes(it)).sort());
    }
  });
}

test("a seat's chart ends at the step that is shown", async (t) => {
  const page = await open(t, hardenberg, "#at=7&as=N");
  const points = async () => (await page.getAttribute("polyline", "points")).split(" ").length;
  assert.equal(await points(), 1);
  await press(page, "a");
  assert.ok((await points()) > 100);
});

test("costly moves are those of review, the worst first and with a pin, and the better card shows", async (t) => {
  const { decisions } = JSON.parse(
    await run("stich-replay", "review", sample("hardenberg.stich"), "--json"),
  );
  const costly = (seats) =>
    decisions.filter((it) => it.costly && seats.includes(it.seat)).sort((a, b) => b.cost - a.cost);
  const page = await open(t, hardenberg, "", PHONE);
  const links = page.locator(".remarks.costly a");
  assert.deepEqual(
    await links.allTextContents(),
    costly("NESW").map((it) => `Step ${it.at}`),
  );
  const [worst] = costly("NESW");
  assert.equal(await page.locator(`.pins [title*="loses ${worst.cost.toFixed(1)} "]`).count(), 1);
  for (let twice = 0; twice < 2; twice++) {
    await links.first().tap();
    await see(page, page.locator(".now").getByText(/loses .* Better: /));
  }
  assert.deepEqual(await faces(page, ".better"), [worst.best]);
  await picture(page, "replay-costly");
  await press(page, "s");
  assert.deepEqual(
    await links.allTextContents(),
    costly("S").map((it) => `Step ${it.at}`),
  );
});

test("a match that fails its audit opens at the fault, with the bad card marked", async (t) => {
  const page = await open(t, await html(sample("hardenberg-jack-must-be-followed.txt")));
  await see(page, page.locator(".bar").getByText("Invalid"));
  await see(page, page.locator(".now").getByText(/North must follow ♠J with a jack and holds/));
  await see(page, page.locator(".remarks.finding li"));
  assert.equal(await page.locator(".seat-1 .refused").count(), 1);
  await inspect(page, "replay-finding");
  await press(page, "w");
  await see(page, "Suit was not followed.");
  assert.doesNotMatch(await page.innerHTML("#app"), /♥J|class="refused"/);
});

test("a round that is still secret lies face down", async (t) => {
  const page = await open(
    t,
    await html(sample("hardenberg-running.stich"), "--no-review"),
    "#at=59.2",
  );
  assert.deepEqual([await page.locator(".back").count(), await faces(page)], [52, []]);
  await see(page, "Unfinished");
});

test("names stay text, and cover no card", async (t) => {
  const name = `</script><img src=x onerror=alert(1)><!-- {{match}} &amp; "$&" ${"W".repeat(99)}`;
  const text = readFileSync(sample("bauernheinrich.txt"), "utf8");
  const file = await html(
    transcript(text.replace(/^(player \w) .*/gm, (_, it) => `${it} ${name}`)),
  );
  const page = await open(t, file, "#at=9", PHONE);
  assert.deepEqual(await page.locator(".label bdi").allTextContents(), Array(4).fill(name));
  assert.ok((await page.textContent(".story")).includes(name));
  assert.equal(await page.locator("img").count(), 0);
  await assertCardsShow(page, ".replay-table .card");
  await inspect(page, "replay-names");
});

test("one game stays under 500 KiB", async (t) => {
  const { size } = statSync(await html(tournament(1)));
  assert.ok(size < 500 * 1024);
  t.diagnostic(`${Math.round(size / 1024)} KiB`);
});

test("a hundred games open, and step at their far end", async (t) => {
  const file = await html(tournament(100));
  const page = await open(t, file);
  const opened = await page.evaluate(() => performance.now());
  await press(page, "End", "Shift+R");
  assert.equal(await page.textContent("#round"), "Game 100, round 500: solitaire");
  const step = await page.evaluate(async () => {
    const start = performance.now();
    for (let i = 0; i < 100; i++)
      await dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
    return (performance.now() - start) / 100;
  });
  assert.match(await page.textContent("#round"), /round 498/);
  const { size } = statSync(file);
  assert.ok(size < 8 << 20);
  t.diagnostic(
    `${Math.round(size / 1024)} KiB, open in ${Math.round(opened)} ms, ${step.toFixed(1)} ms a step`,
  );
});

for (const device of [{ viewport: { width: 1366, height: 650 } }, ...SMALL_SCREENS]) {
  const { width } = device.viewport;
  test(`at a width of ${width}, the table, the sentence and the controls fit together`, async (t) => {
    const page = await open(t, hardenberg, "", device);
    for (const language of ["en", "de"]) {
      for (const [name, file, link] of [
        ["trick", hardenberg, "#at=74"],
        ["deal", hardenberg, "#at=7"],
        ["solitaire", hardenberg, "#at=246&as=N"],
        ["round", hardenberg, "#at=61"],
        ["bauernheinrich", bauernheinrich, "#at=47"],
      ]) {
        await page.goto(pathToFileURL(file).href + link);
        await page.waitForSelector(`[data-at='${/\d+/.exec(link)}']`);
        if ((await page.getAttribute("html", "lang")) !== language)
          await page.locator(".language").click();
        await page
          .locator("#audit")
          .getByText(language === "en" ? "Nothing is wrong" : "stimmt alles")
          .waitFor();
        await picture(page, `replay-${name}-${language}-${width}`);
        for (const part of [".story", ".keys", ".number", ".eyes"])
          await see(page, page.locator(part));
        await assertCardsShow(page, ".held .card, .trick .card");
      }
    }
    await inspect(page, `replay-${width}`);
  });
}
