/**
 * Builds all that the package holds beside its Python sources. A step whose inputs are unchanged is skipped.
 *
 * With the argument `types` it only generates the view's types, and with `tests` it only installs the
 * tests' npm packages.
 */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { assemble } from "./assemble.mjs";
import { installModules } from "./modules.mjs";
import { buildImage } from "./python.mjs";
import { hashOf, PYTHON_SOURCES, ROOT, run, step } from "./steps.mjs";
import { buildTypes } from "./types.mjs";
import { buildServiceWorker, buildView } from "./view.mjs";
import { buildViewer } from "./viewer.mjs";

const SOURCES = ["webapp/js", "webapp/build", "bridge/talkboard", "package-lock.json", ...PYTHON_SOURCES];

function buildLets() {
  const script = "mods/lets/web/build.mjs";
  if (!existsSync(join(ROOT, script))) return;
  const key = hashOf(["mods/lets/web", "mods/lets/uniques", "package-lock.json"]);
  return step("lets", key, join(ROOT, "mods/lets/talkboard_lets/static"), () =>
    run(process.execPath, [script]),
  );
}

async function buildApp() {
  const build = hashOf(SOURCES);
  await Promise.all([buildTypes().then(buildView).then(buildViewer).then(buildServiceWorker), buildImage()]);
  await assemble(build);
}

try {
  const only = process.argv[2];
  await installModules(only === "tests" ? "tests" : ".");
  if (only === "types") await buildTypes();
  else if (!only) await Promise.all([buildApp(), buildLets()]);
} catch (error) {
  console.error(`The build failed: ${error.message}`);
  process.exit(1);
}
