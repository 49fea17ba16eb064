/** Bundles the page, the worker and the service worker. None of them holds the build's id. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { emptyIndex, pyodideInApp } from "./python.mjs";
import { hashOf, ROOT, step, WORK } from "./steps.mjs";

export const VIEW = join(WORK, "view");
export const SERVICE_WORKER = join(WORK, "service-worker/sw.js");
const SOURCES = join(ROOT, "webapp/js");
const TOOLING = ["package-lock.json", "webapp/build/view.mjs"];
/** Directives for React's compiler, which is not used, and remarks on a slow machine. */
const NOISE = new Set(["MODULE_LEVEL_DIRECTIVE", "PLUGIN_TIMINGS"]);
const COMMON = { configFile: false, logLevel: "warn", root: SOURCES };

/** Adds to the view's HTML what makes it start early and lets it be installed. */
const appTags = {
  name: "app-tags",
  transformIndexHtml(_html, { bundle }) {
    const early = Object.values(bundle).find((chunk) => chunk.isEntry && chunk.name === "early");
    return [
      { tag: "meta", attrs: { name: "talkboard-build", content: "" } },
      { tag: "script", attrs: { type: "module", async: true, src: `/${early.fileName}` } },
      { tag: "link", attrs: { rel: "manifest", href: "/manifest.webmanifest" } },
      { tag: "link", attrs: { rel: "icon", href: "/icons/icon.svg" } },
    ].map((tag) => ({ ...tag, injectTo: "head" }));
  },
};

/** Pyodide's loader imports Node's modules only when it runs in Node. */
const withoutNode = () => [
  { name: "without-node", enforce: "pre", resolveId: (id) => (/^(node:|ws$)/.test(id) ? false : null) },
];

/** secretlint imports these for files on disk, and is given only text. */
const emptyNode = {
  name: "empty-node",
  enforce: "pre",
  resolveId: (id, importer) => (id.startsWith("node:") && importer.includes("@secretlint") ? "\0node" : null),
  load: (id) => (id === "\0node" ? "export default {};" : null),
};

/** A hash of the view's sources. Of the generated file only the constants count: types leave no trace. */
export function viewKey(more = []) {
  const generated = readFileSync(join(SOURCES, "generated/core.ts"), "utf8");
  return hashOf(["webapp/js", ...TOOLING, ...more]) + generated.match(/^export const .*/gm).join();
}

export function buildView() {
  return step("view", viewKey(), VIEW, async () => {
    const [{ build }, react] = await Promise.all([import("vite"), import("@vitejs/plugin-react")]);
    await build({
      ...COMMON,
      publicDir: "offline/public",
      plugins: [react.default(), appTags, emptyNode],
      define: {
        PYODIDE_INDEX: JSON.stringify(JSON.stringify(emptyIndex())),
        PYODIDE_FOLDER: JSON.stringify(`/${pyodideInApp()}`),
      },
      worker: { format: "es", plugins: withoutNode },
      build: {
        outDir: VIEW,
        emptyOutDir: true,
        target: "es2023",
        assetsInlineLimit: 0,
        chunkSizeWarningLimit: 1000,
        reportCompressedSize: false,
        modulePreload: { polyfill: false },
        rolldownOptions: {
          input: [join(SOURCES, "index.html"), join(SOURCES, "link/early.ts")],
          onLog: (level, log, print) => NOISE.has(log.code) || print(level, log),
        },
      },
    });
  });
}

export function buildServiceWorker() {
  const entry = "webapp/js/offline/serviceWorker.ts";
  return step("service-worker", hashOf([entry, ...TOOLING]), SERVICE_WORKER, async () => {
    const { build } = await import("vite");
    await build({
      ...COMMON,
      publicDir: false,
      define: { "process.env.NODE_ENV": '"production"' },
      build: {
        outDir: join(SERVICE_WORKER, ".."),
        emptyOutDir: true,
        lib: { entry: join(ROOT, entry), formats: ["iife"], name: "serviceWorker", fileName: () => "sw.js" },
      },
    });
  });
}
