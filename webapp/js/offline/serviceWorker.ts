/** Lets the app open with no bridge. It holds the app's own files, and never anything under /api/. */

import { matchPrecache, type PrecacheEntry, precacheAndRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";

declare const self: ServiceWorkerGlobalScope;
/** The build puts this before the script. */
declare const APP_FILES: PrecacheEntry[];

/** Whatever answers on this port now, be it a newer talkboard or another program. Else the stored copy. */
async function networkFirst(request: Request, stored: string): Promise<Response> {
  try {
    return await fetch(request);
  } catch {
    return (await matchPrecache(stored)) ?? Response.error();
  }
}

registerRoute(
  ({ request, url }) => request.mode === "navigate" && url.pathname === "/",
  ({ request }) => networkFirst(request, "/index.html"),
);
// Only the names under /assets/ change with their contents.
registerRoute(
  ({ url, sameOrigin }) => sameOrigin && APP_FILES.some((file) => file.revision && file.url === url.pathname),
  ({ request, url }) => networkFirst(request, url.pathname),
);
precacheAndRoute(APP_FILES, { directoryIndex: "", cleanURLs: false });

/**
 * Where browsers take such rules, a call to the bridge neither waits for this worker nor wakes it, which
 * would put off its replacement by a newer one. Nor does the page wait for it while the bridge answers.
 * Code is never raced for, as another program may have the port by then. Naming the cache as its source
 * would make a reload 80 ms slower in Chromium.
 */
const ROUTES = [
  { condition: { urlPattern: "/api/*" }, source: "network" },
  { condition: { urlPattern: "/access/*" }, source: "network" },
  { condition: { urlPattern: "/assets/*" }, source: "fetch-event" },
  { condition: { requestMethod: "GET" }, source: "race-network-and-fetch-handler" },
];

self.addEventListener(
  "install",
  (event: ExtendableEvent & { addRoutes?(rules: object[]): Promise<void> }) => {
    event.waitUntil(Promise.all([event.addRoutes?.(ROUTES), self.skipWaiting()]));
  },
);
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
