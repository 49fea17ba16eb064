/** Runs pytest, with the given arguments, inside the very Pyodide image that the worker starts from. */

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";
import createModule from "pyodide/pyodide.asm.mjs";
import { buildImage, emptyIndex, IMAGE, installWheels } from "../../webapp/build/python.mjs";
import { hashOf, ROOT, step, WORK } from "../../webapp/build/steps.mjs";
import { fromImage } from "../../webapp/js/worker/image.mjs";

const LOCK = "tests/requirements.lock";
const SAMPLES = join(ROOT, "../shared");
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
pyodide.mountNodeFS("/host/talkboard", ROOT);
if (existsSync(SAMPLES)) pyodide.mountNodeFS("/host/shared", realpathSync(SAMPLES));
pyodide.mountNodeFS("/tools", TOOLS);

const main = pyodide.runPython(`
import os, sys

def main(arguments):
    os.chdir("/host/talkboard")
    sys.path.append("/tools")
    import pytest

    absent = ["-p", "no:cacheprovider", "-p", "no:faulthandler", "-W", "ignore::pytest.PytestConfigWarning"]
    return int(pytest.main(["--capture=sys", *absent, *arguments]))

main
`);
process.exit(main(process.argv.slice(2)));
