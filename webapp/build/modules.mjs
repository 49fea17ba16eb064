/** Installs a folder's npm packages, unless they already are as its lock file says. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./steps.mjs";

/** The packages that a lock file lists, by their paths. */
export function locked(file) {
  const path = join(ROOT, file);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

export async function installModules(folder) {
  const installed = locked(`${folder}/node_modules/.package-lock.json`);
  const wanted = Object.entries(locked(`${folder}/package-lock.json`));
  const isThere = ([path, { version, optional }]) =>
    path in installed ? installed[path].version === version : path === "" || optional;
  if (wanted.every(isThere)) return;
  console.error(`installing the npm packages of ${join(folder, "package.json")}`);
  await run("npm", ["ci", "--include=dev", "--prefix", join(ROOT, folder)]);
}
