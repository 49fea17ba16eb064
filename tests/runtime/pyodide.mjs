/** Runs pytest, with the given arguments, inside the very Pyodide image that the worker starts from. */

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { loadPyodide } from "pyodide";
import createModule from "pyodide/pyodide.asm.mjs";
import { buildImage, emptyIndex, IMAGE, installWheels } from "../../webapp/build/python.mjs";
import { hashOf, ROOT, step, WORK } from "../../webapp/build/steps.mjs";
import { fromImage } from "../../webapp/js/worker/image.mjs";

const LOCK = "tests/requirements.lock";
const TOOLS = join(WORK, "test-packages");

await buildImage();
await step("test-packages", hashOf([LOCK]), TOOLS, () =>
  installWheels(TOOLS, ["-c", LOCK, "pytest", "hypothesis"]),
);

const image = new Uint8Array(readFileSync(IMAGE)).buffer;
const pyodide = await loadPyodide({
  ...fromImage(Promise.resolve(createModule), Promise.resolve(image)),
  lockFileContents: emptyIndex(),
});
pyodide.mountNodeFS("/host", join(ROOT, "..")); // the repository's parent, since ../shared lies there
pyodide.mountNodeFS("/tools", TOOLS);

const main = pyodide.runPython(`
import os, sys

def main(folder, arguments):
    os.chdir(folder)
    sys.path.append("/tools")
    import pytest

    absent = ["-p", "no:cacheprovider", "-p", "no:faulthandler", "-W", "ignore::pytest.PytestConfigWarning"]
    return int(pytest.main(["--capture=sys", *absent, *arguments]))

main
`);
process.exit(main(`/host/${basename(ROOT)}`, process.argv.slice(2)));
