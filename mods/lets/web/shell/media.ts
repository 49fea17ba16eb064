/** Files that the person pastes, drops or picks. */
import type { Upload } from "../client";
import { h, listeners } from "./dom";
import type { Stage } from "./stage";
import type { Toast } from "./toasts";

export type Media = Upload & { blob: Blob };
type Target = Document | HTMLElement;
type TakeFiles = (files: File[]) => void;

/** Asks for files with the browser's dialog. */
export function chooseFiles(accept: string, multiple: boolean): Promise<File[]> {
  return new Promise((resolve) => {
    const done = () => resolve([...(input.files ?? [])]);
    const input = h("input", "", { type: "file", accept, multiple, onchange: done, oncancel: done });
    input.click();
  });
}

/** Events that an inner target has taken, so that an outer one does not upload them again. */
const taken = new WeakSet<Event>();

function take(event: Event, transfer: DataTransfer | null, use: TakeFiles): void {
  if (!transfer?.files.length || taken.has(event)) return;
  taken.add(event);
  event.preventDefault();
  use([...transfer.files]);
}

export function onPastedFiles(target: EventTarget, use: TakeFiles, signal?: AbortSignal): void {
  const onPaste = (event: Event) => take(event, (event as ClipboardEvent).clipboardData, use);
  target.addEventListener("paste", onPaste, { signal });
}

export function onDroppedFiles(target: EventTarget, use: TakeFiles, signal?: AbortSignal): void {
  const allow = (event: Event) => {
    if ((event as DragEvent).dataTransfer?.types.includes("Files")) event.preventDefault();
  };
  target.addEventListener("dragover", allow, { signal });
  target.addEventListener("drop", (event) => take(event, (event as DragEvent).dataTransfer, use), { signal });
}

export function createMedia({ lets, signal }: Stage, toast: Toast) {
  const arrivals = listeners<Media>();

  /** Uploads without telling the unique. Null after a failure, which the person is shown. */
  async function store(blob: Blob, source: string, componentId?: string): Promise<Upload | null> {
    try {
      return await lets.upload(blob, { source, componentId });
    } catch (error) {
      toast(`${blob instanceof File ? blob.name : "File"}: ${(error as Error).message}`, "error", 8000);
      return null;
    }
  }

  async function upload(blob: Blob, source = "file", componentId?: string): Promise<Media | null> {
    const answer = await store(blob, source, componentId);
    if (!answer) return null;
    const media = { ...answer, source, ...(componentId && { componentId }), blob };
    arrivals.call(media);
    return media;
  }

  async function uploadAll(files: File[], source: string): Promise<Media[]> {
    const results = [];
    for (const file of files) results.push(await upload(file, source));
    return results.filter((result) => result !== null);
  }

  function enabler(source: string, watch: typeof onPastedFiles) {
    const enabled = new WeakMap<Target, () => void>();
    return (target: Target = document): (() => void) => {
      const existing = enabled.get(target);
      if (existing) return existing;
      const watching = new AbortController();
      const off = () => {
        if (!watching.signal.aborted) enabled.delete(target);
        watching.abort();
      };
      watch(target, (files) => uploadAll(files, source), AbortSignal.any([signal, watching.signal]));
      enabled.set(target, off);
      return off;
    };
  }

  const api = {
    enablePaste: enabler("paste", onPastedFiles),
    enableDrop: enabler("drop", onDroppedFiles),
    pick: async ({ accept = "image/*", multiple = true } = {}) =>
      uploadAll(await chooseFiles(accept, multiple), "file"),
    upload,
  };
  return { api, store, onMedia: arrivals.on };
}
