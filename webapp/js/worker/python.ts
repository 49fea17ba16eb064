/** The core in Pyodide. Nothing else knows that Pyodide exists. */

import { loadPyodide } from "pyodide";
import { fromImage } from "./image.mjs";

declare const PYODIDE_FOLDER: string;
declare const PYODIDE_INDEX: string;

/** The methods of `Core` that report an event, with their arguments. */
export type CoreEvent =
  | ["opened" | "lost" | "tick"]
  | ["streamed", chunk: Uint8Array]
  | ["replied", id: number, status: number, body: Uint8Array]
  | ["received", tab: number, json: string]
  | ["closed", tab: number];

/** The classes of `kernel/effects.py`, with their fields. */
export type Effect =
  | ["Post", id: number, route: string, body: Uint8Array<ArrayBuffer>]
  | ["CacheGet", id: number, key: string]
  | ["CachePut", key: string, data: Uint8Array | undefined]
  | ["Tell", tab: number, json: string]
  | ["WakeAt", at: number | bigint]
  | ["Fault", text: string]
  | ["Freshness", ready: boolean, live: boolean, since: number | undefined];

/** Reports events to the core, and gives all that follows from them. */
export type Step = (events: CoreEvent[]) => Effect[];

async function download(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url, { cache: "no-store" }); // the service worker has the one copy
  if (!response.ok) throw new Error(`${url} was answered with status ${response.status}`);
  return response.arrayBuffer();
}

export async function startCore(build: string): Promise<Step> {
  const indexURL = new URL(PYODIDE_FOLDER, location.href).href;
  const create = import(/* @vite-ignore */ `${indexURL}pyodide.asm.mjs`).then((module) => module.default);
  const file = download(`/assets/core-${build}.bin`);
  const loading = loadPyodide({ ...fromImage(create, file), indexURL, lockFileContents: PYODIDE_INDEX });
  // Pyodide's loader never ends if a download fails, so they are waited for here too.
  const [pyodide] = await Promise.all([loading, create, file]);
  // For the benchmarks and the console: developer tools do not count WebAssembly memory.
  const { _module: module } = pyodide as unknown as { _module: { HEAPU8: Uint8Array } };
  Object.assign(self, { pythonBytes: () => module.HEAPU8.length });
  const driver = pyodide.pyimport("talkboard_core.browser").Driver();
  const [report, effects] = [driver.report, driver.effects];
  return (events) => {
    for (const event of events) report(...event);
    const list = effects();
    try {
      return list.toJs();
    } finally {
      list.destroy();
    }
  };
}
