// `stich table` and `scripts/table`.
import jsQR from "jsqr";
import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { Server, hangingUp, scratch } from "../../client/typescript/test/support.mjs";
import {
  COMMAND,
  SCRIPT,
  Table,
  find,
  hand,
  inviteFriends,
  launch,
  linkIn,
  move,
  nextTurn,
  see,
  sitDown,
  start,
  visit,
} from "./support.mjs";

const browser = await launch("--no-proxy-server");
after(() => browser.close());

async function assertRefused(command, flags, status, message) {
  const child = start(command, flags, "pipe");
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  assert.match(said, message);
  assert.equal(code, status);
}

async function playAMove(page) {
  await sitDown(page, "Anna");
  await nextTurn(page);
  await move(page);
  await find(page, "You cut the cards");
}

/** Each character is two squares, one above the other, and what is drawn is light. */
function scan(output) {
  const lines = output.split("\n").filter((it) => it.includes("█"));
  const rows = lines.flatMap((line) =>
    ["█▀", "█▄"].map((light) => [...line].map((it) => light.includes(it))),
  );
  const fourTimes = (it) => Array(4).fill(it);
  const pixels = rows
    .flatMap(fourTimes)
    .flatMap((row) => row.flatMap(fourTimes).flatMap((it) => fourTimes(it ? 255 : 0)));
  return jsQR(Uint8ClampedArray.from(pixels), rows[0].length * 4, rows.length * 4, {
    inversionAttempts: "dontInvert",
  })?.data;
}

for (const [name, command, flags] of [
  ["stich table", COMMAND, []],
  ["scripts/table", SCRIPT, ["--server-port", "0"]],
]) {
  test(`with ${name} --lan, a friend plays from an address where browsers withhold WebCrypto`, async (t) => {
    const table = await new Table().start(command, ["--lan", "--data", scratch("data"), ...flags]);
    t.after(() => table.stop());
    const host = await visit(t, browser, table.url);
    await inviteFriends(host, "Ben");
    const link = await linkIn(host, "Invitation link");
    if (command === COMMAND) assert.equal(scan(table.output), link.replace(/#.*/, ""));

    const friend = await visit(t, browser, link);
    assert.deepEqual(await friend.evaluate(() => [isSecureContext, crypto.subtle]), [
      false,
      undefined,
    ]);
    await see(friend, "Waiting for 3 more players");
    await friend.getByRole("link", { name: "Stich" }).click();
    await find(friend, "Open a table");
    await playAMove(friend);
    await friend.getByRole("button", { name: /^Copy/ }).click();
    await see(friend, "Copied");
  });
}

test("a seat that was taken under scripts/table is found under stich table", async (t) => {
  const table = new Table();
  await table.start(SCRIPT, ["--server-port", "0", "--data", table.data]);
  t.after(() => table.stop());
  const page = await visit(t, browser, table.url);
  await sitDown(page, "Anna");
  await nextTurn(page);
  const cards = await hand(page);
  await page.goto(`${table.url}config.json`);
  await page.evaluate(() => {
    // As if its server had had the usual port.
    for (const [key, text] of Object.entries(localStorage)) {
      localStorage.removeItem(key);
      localStorage[key.replace(/:\d+\//, ":50051/")] = text;
    }
  });
  await table.stop();
  await table.start();
  await page.goto(table.url);
  await page.getByRole("link", { name: /Your turn/ }).click();
  await nextTurn(page);
  assert.deepEqual(await hand(page), cards);
  await move(page);
});

test("with --server, the page plays there, or the script names the flag that is missing", async (t) => {
  const server = await new Server().start();
  t.after(() => server.kill());
  await assertRefused(
    SCRIPT,
    ["--port", "0", "--server", server.url],
    1,
    /--allow-origin http:\/\/127/,
  );

  await server.kill();
  await server.start("--allow-origin", "*");
  const table = await new Table().start(SCRIPT, ["--server", server.address]);
  t.after(() => table.stop());
  await playAMove(await visit(t, browser, table.url));
});

test("bad options and busy ports are explained", async (t) => {
  const url = await hangingUp(t);
  const [{ port }, data] = [new URL(url), scratch("data")];
  await assertRefused(SCRIPT, ["--prot", "1"], 2, /Unknown option '--prot'/);
  await assertRefused(SCRIPT, ["--port", "70000"], 2, /no port from 0 to 65535/);
  await assertRefused(
    SCRIPT,
    ["--lan", "--server", url],
    2,
    /an address that your friends can reach/,
  );
  await assertRefused(SCRIPT, ["--port", port], 1, /Try --port/);
  await assertRefused(SCRIPT, ["--port", "0", "--server", url], 1, /Cannot reach/);
  await assertRefused(
    SCRIPT,
    ["--port", "0", "--server-port", port, "--data", data],
    1,
    /try --server-port/,
  );
  await assertRefused(COMMAND, ["--port", port, "--data", data], 1, /give --port/);
});
