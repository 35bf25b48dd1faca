// deploy/nginx.conf as it is shipped, but for its ports and paths.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { ROOT, Server, run, scratch, stop } from "../../../client/typescript/test/support.mjs";
import { DESKTOP, button, find, launch, playToTheEnd, tapAnyCard, visit } from "../support.mjs";

const exec = promisify(execFile);
const browser = await launch();
after(() => browser.close());

const [cert, key] = [scratch("cert.pem"), scratch("key.pem")];
await exec("openssl", [
  ..."req -x509 -newkey rsa:2048 -nodes -subj /CN=stich".split(" "),
  ..."-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1".split(" "),
  ...["-out", cert, "-keyout", key],
]);

async function curl(url, ...flags) {
  return (await exec("curl", ["-sS", "--cacert", cert, ...flags, url])).stdout;
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Starts a server and nginx before it, and returns nginx's URL. */
async function proxy(t, flags = [], changes = {}) {
  const server = await new Server().start("--trusted-proxy", "127.0.0.1", ...flags);
  t.after(() => server.kill());
  const address = `127.0.0.1:${await freePort()}`;
  let site = await readFile(join(ROOT, "deploy/nginx.conf"), "utf8");
  for (const [shipped, here] of Object.entries({
    "127.0.0.1:50051": server.address,
    "443 ssl http2": `${address} ssl http2`,
    "/etc/stich/cert.pem": cert,
    "/etc/stich/key.pem": key,
    ...changes,
  })) {
    assert.ok(site.includes(shipped), shipped);
    site = site.replace(shipped, here);
  }
  const main = scratch("nginx.conf");
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  await writeFile(
    main,
    `daemon off; pid nginx.pid; error_log stderr error; user ${userInfo().username}; events {}
     http {
       include /etc/nginx/mime.types; access_log off;
       ${folders.map((it) => `${it}_temp_path ${it};`).join(" ")}
       ${site}
     }`,
  );
  const nginx = spawn("nginx", ["-p", dirname(main), "-c", main], { stdio: "inherit" });
  t.after(() => stop(nginx, "SIGTERM"));
  const url = `https://${address}`;
  const health = await curl(`${url}/healthz`, "--retry", "5", "--retry-connrefused");
  assert.equal(health, "SERVING\n");
  return url;
}

for (const [name, changes] of [
  ["the shipped configuration", {}],
  ["a plain proxy_pass", { "grpc_pass grpc://stich": "proxy_pass http://stich" }],
]) {
  test(`a browser plays a match through ${name}`, async (t) => {
    const url = await proxy(t, [], changes);
    const page = await visit(t, browser, url, { ...DESKTOP, ignoreHTTPSErrors: true });
    await page.getByRole("radio", { name: /^Bauernheinrich/ }).check();
    await page.getByLabel("Your name").fill("Anna");
    await button(page, "Play against bots").click();
    await playToTheEnd(page, tapAnyCard);
    await find(page, "shuffled again here");
  });
}

test("gRPC and JSON share a match, with streams and refusals", async (t) => {
  const url = await proxy(t);
  const stich = (...args) => run("stich", ...args, "--server", url, "--ca-file", cert);
  const call = (method, ...flags) => curl(`${url}/stich.v1.MatchService/${method}`, ...flags);
  const { matchId } = JSON.parse(await stich("create", "bauernheinrich", "--bots", "4", "--json"));
  const last = JSON.parse((await stich("watch", matchId, "--json")).trim().split("\n").at(-1));
  await assert.rejects(stich("watch", "a".repeat(26)), /MATCH_NOT_FOUND/);

  const large = scratch("large");
  await writeFile(large, Buffer.alloc(20_000_000));
  for (const version of ["--http1.1", "--http2"]) {
    const answer = await call("GetView", version, "--json", JSON.stringify({ matchId }));
    const { view } = JSON.parse(answer);
    assert.deepEqual([view.status, view.sequence], ["MATCH_STATUS_OVER", last.sequence]);
    assert.match(await call("GetView", version, "-i", "--json", "{"), /stich-reason: MALFORMED/);
    assert.match(await call("GetView", version, "--json", `@${large}`), /--max-request-bytes/);
  }
});

test("each caller has a rate of its own, whatever address it claims", async (t) => {
  const url = await proxy(t, ["--admission-rate=1", "--admission-burst=1"]);
  async function isAnyLimited(source) {
    for (let n = 2; n < 30; n++) {
      const answer = await curl(
        `${url}/stich.v1.MatchService/JoinMatch`,
        ...["--interface", source(n), "-H", `X-Forwarded-For: 192.0.2.${n}`],
        ...["--json", JSON.stringify({ matchId: "a".repeat(26) })],
      );
      if (answer.includes("--admission-rate")) return true;
    }
    return false;
  }
  assert.equal(await isAnyLimited((n) => `127.0.0.${n}`), false);
  assert.equal(await isAnyLimited(() => "127.0.0.100"), true);
});
