/** Makes the image that the worker starts from: Pyodide, with msgspec and all of the core imported. */

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LIBRARY, linking, saveImage } from "../js/worker/image.mjs";
import { filesIn, hashOf, PYTHON_SOURCES, python, ROOT, step, WORK, write } from "./steps.mjs";

export const PYODIDE = join(ROOT, "node_modules/pyodide");
/** Where the app has it. Browsers keep compiled WebAssembly only for a file that they need not ask for again. */
export const pyodideInApp = () =>
  `assets/pyodide-${JSON.parse(readFileSync(join(PYODIDE, "package.json"), "utf8")).version}/`;
const PACKAGES = join(WORK, "packages");
export const IMAGE = join(WORK, "python.bin");
const SITE_PACKAGES = "/lib/python3.14/site-packages";
const REQUIREMENTS = "webapp/build/wasm-requirements.lock";

/** The core loads no package from Pyodide's own index, so this spares the worker from reading that. */
export function emptyIndex() {
  const { info } = JSON.parse(readFileSync(join(PYODIDE, "pyodide-lock.json"), "utf8"));
  return { info, packages: {} };
}

/** Install packages for Pyodide in `target`. pip fetches them, so that the user's own index settings hold. */
export function installWheels(target, pipArguments) {
  const platform = `--platform=pyemscripten_${emptyIndex().info.abi_version}_wasm32`;
  const wheelsOnly = [platform, "--python-version=3.14", "--only-binary=:all:", "--no-compile"];
  rmSync(target, { recursive: true, force: true });
  return python(["-m", "pip", "install", "--quiet", "--target", target, ...wheelsOnly, ...pipArguments]);
}

/** Copy the files below `folder` of the repository into Pyodide's file system, as `target`. */
function copyIn(pyodide, folder, target) {
  for (const file of filesIn(folder)) {
    const path = target + file.slice(folder.length);
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, readFileSync(join(ROOT, file)));
  }
}

export async function buildImage() {
  await step("packages", hashOf([REQUIREMENTS]), PACKAGES, () =>
    installWheels(PACKAGES, ["-r", REQUIREMENTS]),
  );
  const inputs = [...PYTHON_SOURCES, REQUIREMENTS, "node_modules/pyodide/package.json"];
  const key = hashOf([...inputs, "webapp/build/python.mjs", "webapp/js/worker/image.mjs"]);
  await step("python", key, IMAGE, async () => {
    const { loadPyodide } = await import("pyodide");
    const create = import("pyodide/pyodide.asm.mjs").then((module) => module.default);
    const library = readFileSync(PACKAGES + LIBRARY.slice(SITE_PACKAGES.length));
    const pyodide = await loadPyodide({
      _makeSnapshot: true,
      createPyodideModule: linking(create, Promise.resolve(library)),
      lockFileContents: emptyIndex(),
      env: { PYTHONDONTWRITEBYTECODE: "1" },
    });
    copyIn(pyodide, "build/app/packages", SITE_PACKAGES);
    for (const folder of PYTHON_SOURCES)
      copyIn(pyodide, folder, `${SITE_PACKAGES}/${folder.split("/").at(-1)}`);
    pyodide.runPython("import talkboard_core.browser; talkboard_core.browser.warm()");
    write(IMAGE, Buffer.concat(saveImage(pyodide, library)));
  });
}
