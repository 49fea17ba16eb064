/** A source with no core behind it: topics that were worked out earlier, as in an exported snapshot. */

import type { Topics } from "../generated/core";
import { type Answer, store } from "./store";

const ABSENT = { problem: "This is not in the snapshot." };

export type StillTopics = { [Name in keyof Topics]?: (args: Topics[Name]["args"]) => Topics[Name]["value"] };

/** Show `topics`, each of which gives its value as it was at the time `since`. */
export function showStill(topics: StillTopics, since: number): void {
  const answers = new Map<string, Answer>();
  function peek(key: string): Answer {
    const split = key.indexOf("{");
    const topic = topics[key.slice(0, split) as keyof Topics];
    const answer = answers.get(key) ?? (topic ? { value: topic(JSON.parse(key.slice(split))) } : ABSENT);
    answers.set(key, answer);
    return answer;
  }
  store.attach({
    peek,
    update: () => {},
    act: () => Promise.reject(new Error("A snapshot cannot be changed.")),
  });
  store.setStatus({ state: "snapshot", since });
}
