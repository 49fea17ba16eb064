/** Bundles the snapshot viewer as one HTML file. An export puts its data in the empty `#snapshot`. */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, step, WORK, write } from "./steps.mjs";
import { viewKey } from "./view.mjs";

export const VIEWER = join(WORK, "viewer.html");

/** What a snapshot never runs, or not enough to be worth its size in every file. */
const LEFT_OUT = {
  "./layout": "export const arrange = undefined;",
  "./prose/Highlighted": `export { Rendered as Highlighted } from ${JSON.stringify(join(ROOT, "webapp/js/ui/prose/Rendered.tsx"))};`,
};

const leaveOut = {
  name: "leave-out",
  enforce: "pre",
  resolveId: (id, importer) => (id in LEFT_OUT && !importer.includes("node_modules") ? `\0${id}` : null),
  load: (id) => LEFT_OUT[id.slice(1)],
};

/** Each bundled package, with its licence. */
function credits(moduleIds) {
  const folders = moduleIds.flatMap((id) => id.match(/^\/.*\/node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const packages = [...new Set(folders)].map((folder) =>
    JSON.parse(readFileSync(join(folder, "package.json"))),
  );
  return packages.map(({ name, version, license }) => `${name} ${version} (${license})`).sort();
}

function page({ code, moduleIds }, css) {
  // These are all that could end a script element early. In a string or a pattern, the escape reads the same.
  const script = code.replace(/<(?=\/?script|!--)/gi, "\\x3C");
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const icon = encodeURIComponent(
    readFileSync(join(ROOT, "webapp/js/offline/public/icons/icon.svg"), "utf8"),
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>talkboard</title>
<link rel="icon" href="data:image/svg+xml,${icon}">
<style>${css}</style>
</head>
<body>
<div id="root"></div>
<noscript>This snapshot needs JavaScript. Save the file, and open it in a browser.</noscript>
<script id="snapshot" type="application/json"></script>
<script>${script}</script>
</body>
</html>
<!-- Made with talkboard (Apache-2.0). It includes ${credits(moduleIds).join(", ")}. -->
`;
}

export function buildViewer() {
  return step("viewer", viewKey(["webapp/build/viewer.mjs"]), VIEWER, async () => {
    const [{ build }, react] = await Promise.all([import("vite"), import("@vitejs/plugin-react")]);
    const { output } = await build({
      configFile: false,
      logLevel: "error",
      root: join(ROOT, "webapp/js"),
      publicDir: false,
      plugins: [leaveOut, react.default()],
      build: {
        write: false,
        target: "es2023",
        cssCodeSplit: false,
        modulePreload: false,
        rolldownOptions: { input: join(ROOT, "webapp/js/viewer/main.tsx"), output: { format: "iife" } },
      },
    });
    const named = (ending) => output.find(({ fileName }) => fileName.endsWith(ending));
    write(VIEWER, page(named(".js"), named(".css").source));
  });
}
