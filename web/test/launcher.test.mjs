import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { Server, hangingUp, scratch } from "../../client/typescript/test/support.mjs";
import { Table, button, launch, move, nextTurn, see, startScript, visit } from "./support.mjs";

const browser = await launch("--no-proxy-server");
after(() => browser.close());

async function assertRefused(flags, status, message) {
  const child = startScript(flags, "pipe");
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  assert.match(said, message);
  assert.equal(code, status);
}

async function playAMove(page) {
  await page.getByLabel("Your name").fill("Anna");
  await button(page, "Play against bots").click();
  await nextTurn(page);
  await move(page);
  await see(page, "You cut the cards");
}

test("with --lan, a friend plays from an address where browsers withhold WebCrypto", async (t) => {
  const table = await new Table().start(["--lan", "--server-port", "0", "--data", scratch("data")]);
  t.after(() => table.stop());
  const host = await visit(t, browser, table.url);
  await host.getByLabel("Your name").fill("Ben");
  await button(host, "Invite friends").click();
  const link = await host.getByRole("textbox", { name: "Invitation link" }).inputValue();

  const friend = await visit(t, browser, link);
  assert.deepEqual(await friend.evaluate(() => [isSecureContext, crypto.subtle]), [
    false,
    undefined,
  ]);
  await see(friend, "Waiting for 3 more players");
  await friend.getByRole("link", { name: "Stich: all tables" }).click();
  await playAMove(friend);
  await friend.getByRole("button", { name: /^Copy/ }).click();
  await see(friend, "Copied");
});

test("with --server, the page plays there, or the script names the flag that is missing", async (t) => {
  const server = await new Server().start();
  t.after(() => server.kill());
  await assertRefused(["--port", "0", "--server", server.url], 1, /--allow-origin http:\/\/127/);

  await server.kill();
  await server.start("--allow-origin", "*");
  const table = await new Table().start(["--server", server.address]);
  t.after(() => table.stop());
  await playAMove(await visit(t, browser, table.url));
});

test("bad options and busy ports are explained", async (t) => {
  const url = await hangingUp(t);
  const { port } = new URL(url);
  await assertRefused(["--prot", "1"], 2, /Unknown option '--prot'/);
  await assertRefused(["--port", "70000"], 2, /no port from 0 to 65535/);
  await assertRefused(["--lan", "--server", url], 2, /an address that your friends can reach/);
  await assertRefused(["--port", port], 1, /Try --port/);
  await assertRefused(["--port", "0", "--server", url], 1, /Cannot reach/);
  await assertRefused(
    ["--port", "0", "--server-port", port, "--data", scratch("data")],
    1,
    /try --server-port/,
  );
});
