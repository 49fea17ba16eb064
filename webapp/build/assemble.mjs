/** Puts the built parts together as the folder that the bridge serves. */

import { constants, copyFileSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { licences } from "./licences.mjs";
import { IMAGE, PYODIDE, pyodideInApp } from "./python.mjs";
import { APP, filesIn, hashOf, ROOT, step, write } from "./steps.mjs";
import { SERVICE_WORKER, VIEW } from "./view.mjs";
import { VIEWER } from "./viewer.mjs";

const STAGE = "build/app/stage";
const PYODIDE_FOR_CORE = ["pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];
const PYODIDE_FOR_LETS = ["pyodide.mjs", "pyodide-lock.json"];

/** What the service worker stores. A file needs a revision unless its name changes with its contents. */
function appFiles() {
  return filesIn(STAGE).map((file) => {
    const url = file.slice(STAGE.length);
    return { url, revision: url.startsWith("/assets/") ? null : hashOf([file]) };
  });
}

export function assemble(build) {
  return step("app", build, join(APP, "build.json"), () => {
    const staged = (path) => join(ROOT, STAGE, path);
    const copy = (from, path) => copyFileSync(from, staged(path), constants.COPYFILE_FICLONE);
    rmSync(staged(""), { recursive: true, force: true });
    cpSync(VIEW, staged(""), { recursive: true });
    const pyodide = pyodideInApp();
    mkdirSync(staged(pyodide));
    copy(IMAGE, `assets/core-${build}.bin`);
    copy(VIEWER, `assets/viewer-${build}.html`);
    for (const name of PYODIDE_FOR_CORE) copy(join(PYODIDE, name), pyodide + name);
    const html = readFileSync(staged("index.html"), "utf8");
    write(staged("index.html"), html.replace(/(name="talkboard-build" content=")/, `$1${build}`));
    write(
      staged("sw.js"),
      `const APP_FILES = ${JSON.stringify(appFiles())};\n${readFileSync(SERVICE_WORKER)}`,
    );

    for (const name of PYODIDE_FOR_LETS) copy(join(PYODIDE, name), pyodide + name);
    write(staged("LICENSES.txt"), licences());
    write(staged("build.json"), JSON.stringify({ build }));
    rmSync(APP, { recursive: true, force: true });
    renameSync(staged(""), APP);
  });
}
