// Bundles the page into dist, which is committed so that cargo alone builds the programs.
// With `--auditor WASM --into FOLDER`, it makes the offline auditor instead: see scripts/auditor.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

const folder = import.meta.dirname;
const NOTICE =
  "/*! Stich (MIT or Apache-2.0), made by web/build.mjs. With parts of Preact, uqr and noble (MIT), " +
  "and of Protobuf-ES and Connect-ES (Apache-2.0, BSD-3-Clause). */";
// The linked client has copies of its own, and the page needs only one.
const SHARED = ["@bufbuild/protobuf", "@connectrpc/connect", "@connectrpc/connect-web"];

/** @type {(entry: string, options?: import("esbuild").BuildOptions) => Promise<string>} */
async function bundle(entry, options = {}) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    absWorkingDir: folder,
    bundle: true,
    write: false,
    minify: true,
    format: "esm",
    target: ["chrome111", "firefox121", "safari17"],
    loader: { ".wasm": "binary" },
    banner: { js: NOTICE },
    legalComments: "none",
    logLevel: "warning",
    ...options,
    alias: { ...Object.fromEntries(SHARED.map((it) => [it, it])), ...options.alias },
  });
  return outputFiles?.[0]?.text ?? "";
}

/** @type {(text: string, form: "hex" | "base64") => string} */
const sha256 = (text, form) => createHash("sha256").update(text).digest(form);

/** @type {(parts: {policy: string, head: string, body?: string}) => Promise<string>} */
async function page({ policy, head, body = "" }) {
  const [template, parts] = [
    await readFile(join(folder, "public/index.html"), "utf8"),
    { policy, head, body },
  ];
  return template.replace(
    /\{\{(policy|head|body)\}\}/g,
    (_, /** @type {keyof typeof parts} */ name) => parts[name],
  );
}

/**
 * One file, whose policy lets it load nothing.
 * @param {string} script
 * @param {{data?: string, allows?: string}} extras
 */
async function selfContained(script, { data = "", allows = "" }) {
  const style = await bundle("styles/index.css");
  const hash = (/** @type {string} */ text) => `'sha256-${sha256(text, "base64")}'`;
  return page({
    policy:
      `default-src 'none'; img-src data:; style-src ${hash(style)}; script-src ${hash(script)} ${allows}`.trim(),
    head: `<link rel="icon" href="data:," /><style>${style}</style>`,
    body: `${data}<script type="module">${script}</script>`,
  });
}

async function served() {
  const [script, style] = [await bundle("src/main.tsx"), await bundle("styles/index.css")];
  // The server lets a browser keep a file for good if it is asked for by this hash.
  const version = (/** @type {string} */ text) => `?v=${sha256(text, "hex").slice(0, 16)}`;
  return {
    "table.js": script,
    "table.css": style,
    "icon.svg": await readFile(join(folder, "public/icon.svg"), "utf8"),
    "index.html": await page({
      // A copy elsewhere may play on any server. The server's own header allows less.
      policy: "default-src 'self'; img-src 'self' data:; connect-src *",
      head: `<link rel="icon" href="icon.svg" /><link rel="stylesheet" href="table.css${version(style)}" />`,
      body: `<script type="module" src="table.js${version(script)}"></script>\n    <!-- For programs: GET /help -->`,
    }),
    "replay.html": await selfContained(await bundle("src/replay/embedded.tsx"), {
      data: '<script type="application/json" id="match">{{match}}</script>',
    }),
  };
}

/** @param {string} wasm */
async function auditor(wasm) {
  const alias = { "stich-wasm": resolve(wasm) };
  const define = {
    WORKER_CODE: JSON.stringify(await bundle("src/offline/worker.ts", { alias, format: "iife" })),
  };
  return {
    "stich-auditor.html": await selfContained(await bundle("src/offline/auditor.tsx", { define }), {
      allows: "'wasm-unsafe-eval'; worker-src blob:",
    }),
    "stich-audit.mjs": await bundle("src/offline/node.ts", { alias }),
  };
}

const { values } = parseArgs({
  options: { auditor: { type: "string" }, into: { type: "string" } },
});
const out = values.into ?? join(folder, "dist");
await mkdir(out, { recursive: true });
for (const [name, text] of Object.entries(
  values.auditor ? await auditor(values.auditor) : await served(),
)) {
  await writeFile(join(out, name), text);
  console.log(`${join(out, name)}: ${Math.round(Buffer.byteLength(text) / 1024)} KiB`);
}
