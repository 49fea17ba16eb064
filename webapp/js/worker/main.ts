/**
 * The worker's entry point. Its name is its build and, if it is a dedicated worker, the tab that owns it.
 *
 * One worker in a browser runs the core. The others wait for its lock.
 */

import { hold, LOBBY, type LobbyMessage } from "../link/protocol";
import { Host } from "./host";

const [build = "", owner] = self.name.split(" ");
const worker = crypto.randomUUID();
const lobby = new BroadcastChannel(LOBBY);
const announce = (message: LobbyMessage) => lobby.postMessage(message);
let host: Host | undefined;

lobby.onmessage = ({ data }: MessageEvent<LobbyMessage>) => {
  if (data.op === "claim" && data.build !== build) {
    if (host) void host.retire();
    else close();
  } else if (data.op === "hello" && data.build === build && host) {
    host.admit(data.tab, data.code);
    announce({ op: "welcome", tab: data.tab, worker, host: owner, status: host.status });
  }
};

announce({ op: "claim", build });
void Promise.all([hold(worker), hold("core")]).then(() => {
  host = new Host(build, worker, (message) => announce({ op: "bye", build, message }));
  announce({ op: "up" });
});
