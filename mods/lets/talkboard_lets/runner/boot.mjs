// The runner's entry module. The program comes in by a dynamic import, so Deno checks all that it imports.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [source, pyodideFolder] = Deno.args;

// Runs `source` as __main__, and gives its exit status as the interpreter would.
const PYTHON_MAIN = `
import runpy, sys, traceback

def main():
    try:
        runpy.run_path("main.py", run_name="__main__")
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return int(stop.code or 0)
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != "main.py":
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        return 1
    finally:
        sys.__stdout__.flush()
        sys.__stderr__.flush()
    return 0

sys.stdout.reconfigure(line_buffering=True)
main()
`;

/** Tell the engine to start the clock. */
function ready() {
  Deno.stdout.writeSync(new Uint8Array(1));
}

async function runPython() {
  const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`).href);
  const python = await loadPyodide({ indexURL: `${pyodideFolder}/` });
  python.setStdin({ read: (buffer) => Deno.stdin.readSync(buffer) ?? 0 });
  python.setStdout({ write: (buffer) => Deno.stdout.writeSync(buffer) });
  python.setStderr({ write: (buffer) => Deno.stderr.writeSync(buffer) });
  python.FS.writeFile("main.py", Deno.readFileSync(source));
  ready();
  Deno.exit((await python.runPythonAsync(PYTHON_MAIN)) & 255);
}

async function runScript() {
  // Programs written for Node expect these.
  globalThis.require = createRequire(source);
  globalThis.module = { exports: {} };
  ready();
  await import(pathToFileURL(source).href);
}

await (pyodideFolder ? runPython() : runScript());
