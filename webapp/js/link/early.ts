/** A script of its own, so that the worker starts while the view's much larger one still loads. */

import { connect } from "./live";
import { store } from "./store";

const SETTLE_MS = 3000;

connect();

// Storing the app for offline use copies 30 MB, so it waits until the board is up.
// A copy fails if the bridge stops meanwhile, so it is asked for again each time that the bridge is back.
store.onStatus(() => {
  if (store.status.state === "live") setTimeout(() => storeApp().catch(() => {}), SETTLE_MS);
});

/** Registering again does not look for a newer build, and the browser's own look may be put off. */
async function storeApp(): Promise<void> {
  const registration = await navigator.serviceWorker.register("/sw.js");
  if (!registration.installing) await registration.update();
}
