/** Components kept out of the first paint's bundle. Unlike `React.lazy`, one that has loaded never waits. */
import { type ComponentType, useEffect, useState } from "react";

const waiting: (() => Promise<unknown>)[] = [];

/** `deferred(() => import("./Big").then((m) => m.Big))`. `Meanwhile` is drawn until it has loaded. */
export function deferred<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Meanwhile?: ComponentType<Props>,
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  const fetchOnce = async () => {
    Loaded ??= await load();
    return Loaded;
  };
  waiting.push(fetchOnce);

  return function Deferred(props: Props) {
    const [{ Part, error }, setState] = useState<{ Part?: ComponentType<Props>; error?: unknown }>({
      Part: Loaded,
    });
    useEffect(() => {
      if (Part) return;
      fetchOnce().then(
        (Part) => setState({ Part }),
        (error) => setState({ error }),
      );
    }, [Part]);
    const Drawn = Part ?? Meanwhile;
    if (error && !Drawn) throw error;
    return Drawn ? <Drawn {...props} /> : null;
  };
}

/** Load every deferred component, one in each idle moment. */
export function preloadWhenIdle(): void {
  (globalThis.requestIdleCallback ?? setTimeout)(() => {
    waiting.shift()?.().then(preloadWhenIdle, preloadWhenIdle);
  });
}
