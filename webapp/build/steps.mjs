/** What the build's steps share: places, hashes of their inputs, and skipping a step that is up to date. */

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const APP = join(ROOT, "bridge/talkboard/app");
export const WORK = join(ROOT, "build/app");
export const PYTHON_SOURCES = ["webapp/py/talkboard_core", "bridge/talkboard_wire"];

const NOT_SOURCES =
  /(\/(__pycache__|node_modules|\.DS_Store)|^bridge\/talkboard\/app|^webapp\/js\/generated)$/;

/** The files at or below `path`, in a fixed order. Paths are relative to the repository. */
export function filesIn(path) {
  const stat = statSync(join(ROOT, path), { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return stat ? [path] : [];
  return readdirSync(join(ROOT, path))
    .sort()
    .map((name) => `${path}/${name}`)
    .filter((below) => !NOT_SOURCES.test(below))
    .flatMap(filesIn);
}

/** A short hash of the names and contents of all files in `paths`. */
export function hashOf(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesIn)) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  return hash.digest("hex").slice(0, 16);
}

export function write(path, data) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data);
}

/** Run `make`, unless it last ran with the same `key` and its `output` is still there. */
export async function step(name, key, output, make) {
  const stamp = join(WORK, `${name}.stamp`);
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, "utf8") === key) return;
  const started = performance.now();
  rmSync(stamp, { force: true });
  await make();
  write(stamp, key);
  console.error(`built ${name} in ${((performance.now() - started) / 1000).toFixed(1)} s`);
}

/** Run a program in the repository, and give its output. A failure's message has all that it said. */
export async function run(program, args, env = {}) {
  const options = { cwd: ROOT, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** Run the Python that has msgspec and pip: the one that builds the wheel, else that of `.venv`. */
export function python(args, env = {}) {
  const program = process.env.TALKBOARD_BUILD_PYTHON ?? join(ROOT, ".venv/bin/python");
  const path = ["webapp/py", "bridge", process.env.PYTHONPATH].filter(Boolean).join(delimiter);
  return run(program, args, { PYTHONPATH: path, ...env });
}
