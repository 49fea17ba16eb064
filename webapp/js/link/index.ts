/**
 * The view's door to the core: watch topics, send intents, and know whether what is shown is live.
 *
 * An entry point first gives the store a source: `connect` from `./live`, or `showStill` from `./still`.
 */

import { useCallback, useEffect, useRef, useSyncExternalStore } from "react";
import type { Intents, Topics } from "../generated/core";
import { topicKey } from "./keys";
import { type Answer, type LinkStatus, store } from "./store";

export type { LinkStatus };
export type TopicName = keyof Topics;
export type IntentName = keyof Intents;
export type TopicArgs<N extends TopicName> = Topics[N]["args"];
export type TopicValue<N extends TopicName> = Topics[N]["value"];

/** Watches a topic, unless `args` is null, and redraws when what `pick` takes from its answer changes. */
function useAnswer<T>(topic: string, args: object | null, pick: (answer: Answer | undefined) => T): T {
  const key = args && topicKey(topic, args);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the topic and its arguments
  const subscribe = useCallback(
    (listener: () => void) => (key && args ? store.subscribe(key, topic, args, listener) : () => {}),
    [key],
  );
  return useSyncExternalStore(subscribe, () => pick(key ? store.read(key) : undefined));
}

/**
 * A topic's value. It is undefined until known, while the topic is broken, and if `args` is null.
 * With `keepPrevious`, the value for the last arguments stays until that for the new ones has come.
 */
export function useTopic<N extends TopicName>(
  name: N,
  args: TopicArgs<N> | null,
  options?: { keepPrevious?: boolean },
): TopicValue<N> | undefined {
  const answer = useAnswer(name, args, (known) => known);
  const previous = useRef<Answer>(undefined);
  const shown = answer ?? (options?.keepPrevious && args ? previous.current : undefined);
  useEffect(() => {
    previous.current = shown;
  }, [shown]);
  return shown?.value as TopicValue<N> | undefined;
}

/** A part of a topic's value. The component is redrawn only when that part changes, as `same` sees it. */
export function useTopicPart<N extends TopicName, T>(
  name: N,
  args: TopicArgs<N> | null,
  select: (value: TopicValue<N>) => T,
  same: (a: T, b: T) => boolean = Object.is,
): T | undefined {
  const last = useRef<{ answer: Answer; select: unknown; part: T }>(undefined);
  return useAnswer(name, args, (answer) => {
    if (answer?.value === undefined) return undefined;
    const before = last.current;
    if (before?.answer === answer && before.select === select) return before.part;
    const part = select(answer.value as TopicValue<N>);
    last.current = { answer, select, part: before && same(before.part, part) ? before.part : part };
    return last.current.part;
  });
}

/** Why a topic has no value, in words for the user, if it is broken. */
export function useTopicProblem<N extends TopicName>(name: N, args: TopicArgs<N> | null): string | undefined {
  return useAnswer(name, args, (answer) => answer?.problem);
}

/** Watch a topic outside React. `listener` gets each value. Returns what stops that. */
export function watchTopic<N extends TopicName>(
  name: N,
  args: TopicArgs<N>,
  listener: (value: TopicValue<N>) => void,
): () => void {
  const key = topicKey(name, args);
  const tell = () => {
    const value = store.read(key)?.value;
    if (value !== undefined) listener(value as TopicValue<N>);
  };
  const stop = store.subscribe(key, name, args, tell);
  tell();
  return stop;
}

/**
 * Have the core do something. By the time this resolves, watched topics show the result.
 * It rejects with an error whose message is for the user.
 */
export function act<N extends IntentName>(name: N, args: Intents[N]["args"]): Promise<Intents[N]["value"]> {
  return store.act(name, args) as Promise<Intents[N]["value"]>;
}

/** Whether what is shown is live and, if not, why and how old it is. */
export function useLink(): LinkStatus {
  return useSyncExternalStore(store.onStatus, () => store.status);
}
