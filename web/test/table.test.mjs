// At the table: playing, being told what happens, and small screens.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { formatAction, parseCard } from "stich-client/node";
import {
  BAUERNHEINRICH,
  HARDENBERG,
  THREE_BOTS,
  firstMove,
  onTurn,
  run,
  scratch,
  until,
} from "../../client/typescript/test/support.mjs";
import {
  DESKTOP,
  GERMAN,
  PHONE,
  SMALL_SCREENS,
  Table,
  assertCardsShow,
  button,
  find,
  hand,
  inspect,
  keptSeat,
  launch,
  move,
  nextTurn,
  picture,
  see,
  sitDown,
  tapAnyCard,
  visit,
  visitWithSeat,
} from "./support.mjs";

const table = await new Table().start();
const browser = await launch();
after(() => Promise.all([browser.close(), table.stop()]));

async function downloaded(page, label) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, label).click(),
  ]);
  const path = scratch(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Looks at the page on each small screen, in each language, and ends where it began. */
async function onSmallScreens(page, name, look) {
  for (const language of ["de", "en"]) {
    await page.locator(".language").click();
    for (const { viewport } of [...SMALL_SCREENS].reverse()) {
      await page.setViewportSize(viewport);
      await page.evaluate(() => scrollTo(0, 0));
      await look((english, german) => (language === "en" ? english : german));
      await picture(page, `${name}-${language}-${viewport.width}`);
    }
  }
}

/** Everyone holds a suit, and so a nine: every first pass in the solitaire is false. */
async function atTheSolitaire(names, settings = HARDENBERG) {
  const hands = [..."CSHD"].map((suit, index) => ({
    seat: index + 1,
    cards: [..."23456789TJQKA"].map((rank) => parseCard(rank + suit)),
  }));
  const { matchId } = await table.client.createMatch(
    { ...settings, openDeals: Array(5).fill({ hands }) },
    { bots: [{}, {}] },
  );
  const store = keptSeat();
  const players = [
    await table.client.join(matchId, { name: names[0], store }),
    await table.client.join(matchId, { name: names[1] }),
  ];
  const playTricks = async (player) => {
    let answered = 0;
    for await (const { view } of player.updates()) {
      if (view.round === 5) return;
      if (view.legalMoves[0] && view.sequence >= answered)
        answered = (await player.act(view, firstMove(view))).event.sequence;
    }
  };
  await Promise.all(players.map(playTricks));
  return { store, players };
}

test("a Hardenberg tournament is clicked through, replayed, audited, and played again", async (t) => {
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
    assert.equal(await page.getByText("Ask for the end").count(), 0, "it would change nothing");
    if (turn === 56) await inspect(page, "solitaire");
    if (turn === 16) {
      const opened = page.context().waitForEvent("page");
      await page.getByRole("link", { name: "Replay the finished rounds" }).click();
      const replay = await opened;
      await see(replay, "Unfinished");
      assert.equal(await replay.locator("[data-card]").count(), 52);
      await replay.keyboard.press("End");
      await see(replay, "round 2");
      assert.equal(await replay.locator("[data-card]").count(), 0, "the running round is secret");
      await replay.close();
    }
    await move(page);
  }
  assert.equal(aims.size, 5, "each round states its aim");
  await find(page, "5 deals shuffled again here");
  await see(page, /^Title: (Ms )?Hardenberg/);
  await see(page, "Game 1 of 1");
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

  const titles = await page.locator(".result .title").count();
  await page.getByRole("link", { name: "Replay", exact: true }).click();
  await see(page, page.locator(".bar .valid"));
  await see(page, "This verdict is the word of this server's operator.");
  await see(page, "The signer is confirmed");
  await page.goBack();
  await button(page, "Rematch").click();
  await see(page, "Game 1, round 1");
  assert.equal(await page.locator(".plate").getByText("Has the title").count(), titles);
});

test("a false pass is warned of, and a catch says who challenged and what fitted", async (t) => {
  const {
    store,
    players: [, christian],
  } = await atTheSolitaire(["Christiane", "Christian"]);
  const page = await visitWithSeat(t, browser, table, store, PHONE);
  const cheating = christian.play(() => "pass");
  await nextTurn(page);
  await see(page, "Round 4 ends");
  await page.locator(".notices button").click();

  await button(page, "Pass…").click();
  await see(page, "You can lay ♣9. A false pass costs 200 if it is caught.");
  await inspect(page, "phone-false-pass");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page
    .getByRole("button", { name: "2 of clubs" })
    .click({ force: true, position: { x: 8, y: 12 } });
  await see(page, "You cannot lay ♣2: its row must start with ♣9.");
  await button(page, "Pass…").click();
  await move(page, () => button(page, "Pass anyway").click());
  await nextTurn(page);
  await onSmallScreens(page, "solitaire", async (inWords) => {
    await see(page, button(page, inWords("Pass…", "Passen …")));
    await see(page, page.locator(".prompt.yours"));
    await see(page, page.locator(".challenge"));
    await see(page, page.locator(".rows"));
    await assertCardsShow(page, ".hand .card");
  });
  await inspect(page, "phone-solitaire");

  await button(page, "Challenge Christian").click();
  await button(page, "Challenge").click();
  await cheating;
  await onSmallScreens(page, "caught", async (inWords) => {
    await see(
      page,
      inWords(
        "You challenge Christian. Caught in a false pass: Christian.",
        "Christian wird beim falschen Passen erwischt.",
      ),
    );
    await see(
      page,
      inWords("Christian could have laid ♠9.", "Christian hätte Pik-9 anlegen können."),
    );
  });
  assert.equal(await page.locator(".sheet tbody tr:last-child td").nth(1).textContent(), "−200");
  await page.locator(".sheet").scrollIntoViewIfNeeded();
  for (const name of ["Christiane", "Christian"])
    await see(page, page.locator(".sheet").getByText(name, { exact: true }));
  await picture(page, "phone-sheet");
});

test("a request for the end, a catch and a leaving stay in view until they are seen", async (t) => {
  const settings = { game: { case: "hardenberg", value: { maxGames: 3 } } };
  const {
    store,
    players: [anna, ben],
  } = await atTheSolitaire(["Anna", "Ben"], settings);
  const page = await visitWithSeat(t, browser, table, store, PHONE);
  await page.locator(".notices button").click();
  await ben.act((await onTurn(ben)).view, "request-end");
  await onSmallScreens(page, "notice", async (inWords) => {
    await see(
      page,
      page.locator(".notices").getByText(inWords("Ben asks for the end.", /^Ben sagt/)),
    );
    await see(page, page.locator(".prompt"));
  });
  await page.locator(".notices button").click();
  await page.locator(".notices").waitFor({ state: "detached" });

  await ben.act((await onTurn(ben)).view, "pass");
  await nextTurn(page);
  await button(page, "Pass…").click();
  await see(page, "That would be a false pass");
  await anna.act((await onTurn(anna)).view, "9C");
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await page.evaluate(() => (localStorage["stich-table/1/preferences"] = '{"pace": "calm"}'));
  await button(page, "Challenge Ben").click();
  await button(page, "Challenge").click();
  await see(page, page.locator(".interlude .caught").filter({ hasText: "Ben" }));
  assert.equal(await page.locator(".interlude :is(.caught, .me)").count(), 1);
  await see(page, page.locator(".notices").getByText("You challenge Ben."));
  await picture(page, "phone-interlude");
  await see(page, "Game 2 of 2, round 6");

  await ben.leave();
  await see(page, page.locator(".notices").getByText("Ben leaves, and a bot plays on."));
  await see(page, page.getByRole("group", { name: "East" }).getByText("Bot plays"));
  await page.reload();
  await see(page, page.locator(".notices").getByText("Ben leaves, and a bot plays on."));
});

test("with 22 cards, the hand, the prompt, Take and the rules are on every small screen", async (t) => {
  const hoard = async () => {
    const [store, { matchId }] = [
      keptSeat(),
      await table.client.createMatch(BAUERNHEINRICH, THREE_BOTS),
    ];
    const anna = await table.client.join(matchId, { name: "Annemarie Wolkenstein", store });
    for (;;) {
      const { view } = await until(anna.updates(), (it) => it.result || it.legalMoves[0]);
      if (view.result) return hoard();
      const last = view.legalMoves.at(-1);
      if (view.hands[0].cardCount >= 22 && formatAction(last) === "take") return store;
      await anna.act(view, last);
    }
  };
  const page = await visitWithSeat(t, browser, table, await hoard(), PHONE);
  await nextTurn(page);
  await onSmallScreens(page, "hoard", async (inWords) => {
    await see(page, button(page, inWords("Take the trick", "Stich aufnehmen")));
    await see(page, page.locator(".prompt.yours"));
    await see(page, page.locator(".controls").getByText(inWords("Trump", "Trumpf")));
    await see(page, page.locator(".ticker"));
    await assertCardsShow(page, ".hand .card, .trick .card");
    await button(page, inWords("Rules", "Regeln")).click();
    await see(
      page,
      inWords("Each seat has a trump suit of its own", "Jeder hat seine eigene Trumpffarbe"),
    );
    await page.keyboard.press("Escape");
  });
  await inspect(page, "phone-hoard");
  await button(page, "More").click();
  await see(page, "So far");
  await page.getByRole("button", { name: "Your turn" }).click();
  await see(page, button(page, "Take the trick"));
});

test("a double tap plays one card, the arrows work after a move, and Leave is not dropped", async (t) => {
  const page = await visit(t, browser, table.url, { ...DESKTOP, ...GERMAN, hasTouch: true });
  await page.getByRole("radio", { name: /^Hardenberg/ }).check();
  await sitDown(page, "Anna");
  await nextTurn(page);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 600_000);
  await move(page, tapAnyCard);
  await page.clock.runFor(200);
  for (const card of await page.locator(".hand button").all())
    await card.tap({ force: true, position: { x: 8, y: 12 } });
  await page.keyboard.press("Enter");
  await page.keyboard.press("End");
  assert.equal(
    await page.evaluate(() => document.activeElement.matches(".hand button:last-child")),
    true,
  );
  await page.clock.resume();
  await nextTurn(page);
  assert.equal((await hand(page)).length, 12);

  const { promise: released, resolve: release } = deferred();
  await page.route("**/Act", (route) => released.then(() => route.continue()), { times: 1 });
  await page.locator(".playable").first().press("Enter");
  await button(page, "Tisch verlassen…").click();
  await button(page, "Tisch verlassen").click();
  await find(page, "gegangen; ein Bot spielte weiter");
  release();
});

function deferred() {
  let resolve;
  return { promise: new Promise((it) => (resolve = it)), resolve };
}

test("a finished trick stays on the table until its time is up", async (t) => {
  const { matchId } = await table.client.createMatch(HARDENBERG, THREE_BOTS);
  const page = await visit(t, browser, `${table.url}#${matchId}`, DESKTOP, "calm");
  await sitDown(page, "Anna");
  await nextTurn(page);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 600_000);
  await page.keyboard.press("Enter");
  while (!(await page.locator(".trick.finished").isVisible())) await page.clock.runFor(50);
  await page.clock.runFor(1200);
  assert.equal(await page.locator(".trick.finished .card").count(), 4);
  assert.match(await page.locator(".ticker").textContent(), /wins? the trick: -10/);
  await page.clock.resume();
  await page.locator(".last-trick .card").nth(3).waitFor();
});

test("a server that has no words can still be played on", async (t) => {
  const page = await visit(t, browser, table.url);
  await page.route("**/stich.v1.*/*", (route) => {
    const headers = route.request().headers();
    delete headers["stich-language"];
    return route.continue({ headers });
  });
  await sitDown(page, "Anna");
  await nextTurn(page);
  await see(page, "Your turn");
  assert.equal(await page.locator(".aim").textContent(), "");
  assert.ok((await hand(page)).length >= 8);
});
