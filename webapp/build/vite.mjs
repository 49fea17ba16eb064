/** How Vite builds the page and the worker. */

import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { APP, ROOT } from "./steps.mjs";

export function appConfig(constants) {
  return {
    configFile: false,
    logLevel: "warn",
    root: join(ROOT, "webapp/js"),
    publicDir: "offline/public",
    plugins: [react()],
    define: Object.fromEntries(Object.entries(constants).map(([name, v]) => [name, JSON.stringify(v)])),
    worker: { format: "es" },
    build: {
      outDir: APP,
      emptyOutDir: false,
      target: "es2023",
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1000,
      reportCompressedSize: false,
      modulePreload: { polyfill: false },
    },
  };
}
