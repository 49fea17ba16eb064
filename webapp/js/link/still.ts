/** A source with no core behind it: topics that were worked out earlier, as in an exported snapshot. */

import { store } from "./store";

const ABSENT = { problem: "This is not in the snapshot." };

/** Show `topics`, which maps each `topicKey` to its value as it was at the time `since`. */
export function showStill(topics: Record<string, unknown>, since?: number): void {
  const answers = new Map(Object.entries(topics).map(([key, value]) => [key, { value }]));
  store.attach({
    peek: (key) => answers.get(key) ?? ABSENT,
    update: () => {},
    act: () => Promise.reject(new Error("A snapshot cannot be changed.")),
  });
  store.setStatus({ state: "snapshot", since });
}
