/** The licences of all that is bundled into the app. */

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { locked } from "./modules.mjs";
import { filesIn, ROOT } from "./steps.mjs";

const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
const PYODIDE = `Pyodide is included unchanged. Its source and licence: https://github.com/pyodide/pyodide
It contains CPython, under the Python Software Foundation License: https://docs.python.org/3/license.html
The file assets/core-*.bin is a copy of its memory, with msgspec and talkboard's core loaded.`;

const read = (file) => readFileSync(join(ROOT, file), "utf8").trim();

export function licences() {
  const sections = [["Pyodide and CPython", PYODIDE]];
  for (const file of filesIn("build/app/packages").filter((path) => path.includes(".dist-info/licenses/"))) {
    sections.push([file.match(/([^/]+)\.dist-info/)[1], read(file)]);
  }
  for (const [path, { dev, version, license }] of Object.entries(locked("package-lock.json"))) {
    if (path === "" || dev || !existsSync(join(ROOT, path))) continue;
    const texts = readdirSync(join(ROOT, path)).filter((name) => LICENCE_FILE.test(name));
    const name = path.split("node_modules/").at(-1);
    sections.push([`${name} ${version} (${license})`, ...texts.map((file) => read(`${path}/${file}`))]);
  }
  return sections.map(([title, ...texts]) => [`==== ${title} ====`, ...texts].join("\n\n")).join("\n\n\n");
}
