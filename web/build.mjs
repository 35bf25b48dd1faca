// Bundles the page into dist: static files, which need only a config.json beside them.
import { build } from "esbuild";
import { cp } from "node:fs/promises";
import { join } from "node:path";

const folder = import.meta.dirname;
await build({
  entryPoints: [
    { in: join(folder, "src/main.tsx"), out: "table" },
    { in: join(folder, "styles/index.css"), out: "table" },
  ],
  outdir: join(folder, "dist"),
  bundle: true,
  // The linked client has a copy of its own, and the page needs only one.
  absWorkingDir: folder,
  alias: { "@bufbuild/protobuf": "@bufbuild/protobuf" },
  minify: true,
  format: "esm",
  target: ["chrome111", "firefox121", "safari17"],
  logLevel: "warning",
});
await cp(join(folder, "public"), join(folder, "dist"), { recursive: true });
