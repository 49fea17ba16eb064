// A user's hand: it speaks to the page's worker as one more tab would, far faster than clicking.
globalThis.hand = {
  /** Send one request. Resolves with its first reply, or with `op: "gone"` if the worker ends first. */
  ask(request, patience) {
    const tab = crypto.randomUUID();
    const build = document.querySelector('meta[name="talkboard-build"]').content;
    const lobby = new BroadcastChannel("talkboard/lobby/1");
    const hello = () => lobby.postMessage({ op: "hello", build, tab });
    let channel;
    const asking = (resolve) => {
      setTimeout(() => resolve({ op: "silent" }), patience);
      lobby.onmessage = ({ data }) => {
        if (data.op === "up") hello();
        if (data.op !== "welcome" || data.tab !== tab || channel) return;
        const status = data.status.state;
        if (!request) return resolve({ op: "status", status, worker: data.worker });
        channel = new BroadcastChannel(`talkboard/${tab}/${data.worker}`);
        channel.onmessage = ({ data }) => typeof data === "string" && resolve(JSON.parse(data)[0]);
        channel.postMessage(JSON.stringify([request]));
        navigator.locks.request(`talkboard/${data.worker}`, { mode: "shared" }, () =>
          resolve({ op: "gone" }),
        );
      };
      hello();
    };
    return navigator.locks
      .request(`talkboard/${tab}`, () => new Promise(asking))
      .finally(() => {
        lobby.close();
        channel?.close();
      });
  },

  /** The unsaved work that the browser has stored, as text. */
  async kept() {
    const done = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const database = await done(indexedDB.open("talkboard-cache"));
    const store = database.transaction("data").objectStore("data");
    const rows = await done(store.getAll(IDBKeyRange.bound("keep/", "keep0")));
    database.close();
    return rows.map((row) => new TextDecoder().decode(row)).join("");
  },

  /** What the page has drawn of cards and arrows. */
  drawn() {
    const states = (kind) =>
      Object.fromEntries(
        [...document.querySelectorAll(`[data-${kind}]`)].map(({ dataset }) => [dataset[kind], dataset.state]),
      );
    return { ...states("card"), ...states("arrow") };
  },

  begun: [],
  errands: [],
};
