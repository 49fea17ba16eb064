/** The images attached to each draft. Like its text, they survive a reload. */
import { openDB } from "idb";
import { create } from "zustand";

export interface Attached {
  id: string;
  file: File;
}

const STORE = "drafts";
const NONE: Attached[] = [];

const useAll = create<Record<string, Attached[]>>(() => ({}));

const open = () => openDB("talkboard-images", 1, { upgrade: (made) => made.createObjectStore(STORE) });

/** With storage full or denied, the images last as long as the page. */
async function inDatabase(work: (database: Awaited<ReturnType<typeof open>>) => Promise<unknown>) {
  const database = await open().catch(() => undefined);
  if (database) await work(database).catch(() => {});
  database?.close();
}

export const attachedTo = (key: string) => useAll.getState()[key] ?? NONE;

export const useAttached = (key: string) => useAll((all) => all[key] ?? NONE);

export function setAttached(key: string, images: Attached[]): void {
  useAll.setState({ [key]: images });
  void inDatabase((database) =>
    images.length ? database.put(STORE, images, key) : database.delete(STORE, key),
  );
}

/** Bring back what an earlier page attached to this draft. */
export function recallAttached(key: string): void {
  if (key in useAll.getState()) return;
  void inDatabase(async (database) => {
    const stored = await database.get(STORE, key);
    if (stored && !(key in useAll.getState())) useAll.setState({ [key]: stored });
  });
}
