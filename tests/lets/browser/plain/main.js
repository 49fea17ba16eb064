/** A unique written from the SDK's description alone. Tests reach it through `window.probe`. */
const globalsBefore = Object.keys(window);
const client = await import("/sdk/lets-client.js");
const args = new URLSearchParams(location.hash.slice(1));
const lets = client.Lets.connect({ version: "1.2.3", caps: ["chat"] });
const calls = [];
lets.on("plain.fail", async () => Promise.reject(new Error("no good")));
for (const type of ["*", "plain.*", "plain.order"]) {
  lets.on(type, (data, envelope) => envelope.type === "plain.order" && calls.push([type, data]));
}

// The shell arrives after the host's greeting, as it may when a unique imports it on demand.
await new Promise((resolve) => lets.on("session.listening", resolve));
const shellModule = await import("/sdk/lets-shell.js");
const shell = shellModule.Shell.mount(lets, {
  context: ({ reason, target }) => (target?.id === "own" ? { handled: true } : { reason, place: "plain" }),
  quickSuggestions: () => [{ id: "mine", label: "Mine", run: (item) => calls.push(["run", item.id]) }],
});
const newGlobals = Object.keys(window).filter((key) => !globalsBefore.includes(key) && !key.startsWith("__"));
window.probe = { client, shellModule, lets, shell, calls, newGlobals, intent: args.get("intent") };
