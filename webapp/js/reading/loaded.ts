import { useEffect, useState } from "react";
import type { Intents } from "../generated/core";
import { act, type IntentName, useLink } from "../link";
import { messageOf } from "../ui";

/** What an intent that only reads gives. It is asked again when `args` change or the bridge is back. */
export function useLoaded<N extends IntentName>(name: N, args: Intents[N]["args"] | null) {
  const [state, setState] = useState<{ value?: Intents[N]["value"]; problem?: string }>({});
  const key = args && JSON.stringify(args);
  const link = useLink().state;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the arguments
  useEffect(() => {
    if (!args) return;
    let wanted = true;
    act(name, args).then(
      (value) => wanted && setState({ value }),
      (error) => wanted && setState(({ value }) => (value ? { value } : { problem: messageOf(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [name, key, link]);
  return state;
}
