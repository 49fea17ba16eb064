/**
 * Pyodide with the core already imported: how its memory is saved at build time, and brought back.
 *
 * Pyodide's own snapshot knows nothing of shared libraries. So msgspec's is linked before Python starts,
 * both times, which gives it the same addresses and the same slots in the function table.
 * Pages of zeros are left out, which halves the size.
 *
 * This leans on private parts of Pyodide, whose version is pinned. It is plain JavaScript, for Node's sake.
 */

export const LIBRARY = "/lib/python3.14/site-packages/msgspec/_core.cpython-314-wasm32-emscripten.so";
const PAGE = 4096;
/** Where the library's functions start in the table, whose length until then differs between engines. */
const TABLE_BASE = 32768;

/**
 * @typedef {(settings: any) => Promise<any>} CreateModule
 * @typedef {{ library: Uint8Array, header: Uint8Array, size: number, runs: [number, Uint8Array][] }} Image
 */

/**
 * Emscripten's module factory, made to link `library` first.
 * @param {Promise<CreateModule>} create
 * @param {Promise<Uint8Array>} library
 * @returns {CreateModule}
 */
export function linking(create, library) {
  return async (settings) => {
    settings.preRun.push(async (/** @type {any} */ module) => {
      module.addRunDependency(LIBRARY);
      const binary = await library;
      module.wasmTable.grow(TABLE_BASE - module.wasmTable.length);
      module.preloadedWasm[LIBRARY] = module.loadWebAssemblyModule(binary, {}, LIBRARY);
      module.removeRunDependency(LIBRARY);
    });
    return (await create)(settings);
  };
}

/**
 * The parts of an image file: the length of a JSON table of contents, that table, and what it lists.
 * @param {any} pyodide
 * @param {Uint8Array} library
 * @returns {Uint8Array[]}
 */
export function saveImage(pyodide, library) {
  const module = pyodide._module;
  /** @type {Uint8Array} */
  const snapshot = pyodide.makeMemorySnapshot();
  const header = snapshot.subarray(0, -module.HEAPU8.length);
  const memory = snapshot.subarray(header.length);
  memory.fill(0, module._emscripten_stack_get_end() + PAGE, module._emscripten_stack_get_current());

  /** @type {[number, number][]} */
  const runs = [];
  for (let start = 0; start < memory.length; start += PAGE) {
    if (!memory.subarray(start, start + PAGE).some(Boolean)) continue;
    const last = runs.at(-1);
    if (last?.[1] === start) last[1] += PAGE;
    else runs.push([start, start + PAGE]);
  }
  const contents = { library: library.length, header: header.length, size: memory.length, runs };
  const table = new TextEncoder().encode(JSON.stringify(contents));
  const length = new Uint8Array(Uint32Array.of(table.length).buffer);
  return [length, table, library, header, ...runs.map(([start, end]) => memory.subarray(start, end))];
}

/**
 * @param {ArrayBuffer} file
 * @returns {Image}
 */
function readImage(file) {
  let offset = 4;
  const take = (/** @type {number} */ length) => {
    offset += length;
    return new Uint8Array(file, offset - length, length);
  };
  const contents = JSON.parse(new TextDecoder().decode(take(new DataView(file).getUint32(0, true))));
  return {
    library: take(contents.library).slice(),
    header: take(contents.header).slice(),
    size: contents.size,
    runs: contents.runs.map((/** @type {[number, number]} */ [start, end]) => [start, take(end - start)]),
  };
}

/**
 * @param {any} module
 * @param {Image} image
 */
function restoreMemory(module, { size, runs }) {
  if (size > module.HEAPU8.length) module.growMemory(size);
  /** @type {Uint8Array} */
  const memory = module.HEAPU8;
  // CPython calls C functions through a trampoline that suits the engine, so this engine's must stay.
  const slot = (module.__PyRuntime + module.HEAP32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4]) / 4;
  const trampoline = module.HEAP32[slot];
  // Of a fresh module's memory, only the stack and what lies above the heap are sure to be zeros.
  memory.fill(0, 0, module._emscripten_stack_get_end());
  memory.fill(0, module._emscripten_stack_get_base(), module._sbrk(0));
  for (const [start, bytes] of runs) memory.set(bytes, start);
  module.HEAP32[slot] = trampoline;
}

/**
 * Options that make `loadPyodide` start from an image. WebAssembly compiles while the image arrives.
 * @param {Promise<CreateModule>} create
 * @param {Promise<ArrayBuffer>} file
 */
export function fromImage(create, file) {
  const image = file.then(readImage);
  const createLinked = linking(
    create,
    image.then(({ library }) => library),
  );
  return {
    _loadSnapshot: new Uint8Array(),
    async createPyodideModule(/** @type {any} */ settings) {
      const [module, loaded] = await Promise.all([createLinked(settings), image]);
      const restoreRest = module.API.restoreSnapshot;
      const { header } = loaded;
      restoreMemory(module, loaded);
      module.API.restoreSnapshot = () => restoreRest(header);
      // Pyodide holds on to these options for good, and through them to the file.
      Object.assign(loaded, { runs: [] });
      return module;
    },
  };
}
