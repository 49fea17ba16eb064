/** Builds the browser SDK and the bundled uniques into the Python package's static/ folder. */
import { cp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const web = fileURLToPath(new URL(".", import.meta.url));
const uniques = join(web, "../uniques");
const output = join(web, "../talkboard_lets/static");
const common = { configFile: false, logLevel: "warn", publicDir: false };
const sdkUrls = { "@lets/client": "/sdk/lets-client.js", "@lets/shell": "/sdk/lets-shell.js" };

/** One self-contained module, left readable because authors step through it. */
function buildSdk(part) {
  return build({
    ...common,
    root: web,
    build: {
      outDir: join(output, "sdk"),
      emptyOutDir: false,
      minify: false,
      lib: {
        entry: join(web, part, "index.ts"),
        formats: ["es"],
        fileName: () => `lets-${part}.js`,
        cssFileName: `lets-${part}`,
      },
    },
  });
}

/** A complete unique: its public/ folder plus main.js and main.css. The SDK comes from the host. */
function buildUnique(name) {
  return build({
    ...common,
    root: join(uniques, name),
    publicDir: "public",
    build: {
      outDir: join(output, "uniques", name),
      emptyOutDir: false,
      reportCompressedSize: false,
      license: { fileName: "LICENSES.md" },
      chunkSizeWarningLimit: 1000,
      rolldownOptions: {
        // React's "use client" means nothing in a page.
        onLog: (level, log, report) => log.code === "MODULE_LEVEL_DIRECTIVE" || report(level, log),
        input: join(uniques, name, "main.tsx"),
        external: Object.keys(sdkUrls),
        output: { paths: sdkUrls, entryFileNames: "main.js", assetFileNames: "main[extname]" },
      },
    },
  });
}

const names = (await readdir(uniques)).filter((name) => name !== "common" && !name.startsWith("."));
await rm(output, { recursive: true, force: true });
await Promise.all([
  buildSdk("client"),
  buildSdk("shell"),
  ...names.map(buildUnique),
  cp(join(web, "assets"), join(output, "assets"), { recursive: true }),
]);
