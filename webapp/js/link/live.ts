/** The source that is backed by the core in its worker. */

import { store } from "./store";

export function connect(): void {
  store.setStatus({ state: "failed", message: "The worker is not part of this build." });
}
