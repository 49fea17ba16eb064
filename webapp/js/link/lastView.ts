/** The topics that this browser last showed, so that a page can paint before the core is up. */

import { BUILD } from "./build";
import { readLocal, writeLocal } from "./local";
import type { Answer, Watch } from "./store";

const KEY = "view/1";
const CHARACTERS = 1_000_000;

interface Stored {
  build: string;
  at: number;
  topics: [key: string, value: unknown][];
}

function read(): Stored | undefined {
  const stored = readLocal<Stored>(KEY);
  return stored?.build === BUILD && Array.isArray(stored.topics) ? stored : undefined;
}

export function loadLastView(): { at?: number; answers: Map<string, Answer> } {
  const stored = read();
  return { at: stored?.at, answers: new Map(stored?.topics.map(([key, value]) => [key, { value }])) };
}

/** Store what is watched now, which was true at the time `at`. Other boards stay, while there is room. */
export function saveLastView(watches: Watch[], at: number): void {
  const topics = new Map<string, unknown>();
  for (const { key, answer } of watches) if (answer?.value !== undefined) topics.set(key, answer.value);
  for (const [key, value] of read()?.topics ?? []) if (!topics.has(key)) topics.set(key, value);
  let room = CHARACTERS;
  const fitting = [...topics].filter((topic) => {
    const size = JSON.stringify(topic).length;
    if (size > room) return false;
    room -= size;
    return true;
  });
  if (!writeLocal(KEY, { build: BUILD, at, topics: fitting } satisfies Stored)) forgetLastView();
}

export function forgetLastView(): void {
  writeLocal(KEY, undefined);
}
