import { Lets } from "/sdk/lets-client.js";
import { Shell } from "/sdk/lets-shell.js";

const lets = Lets.connect();
Shell.mount(lets);

const form = document.querySelector("form");
const list = document.querySelector("ul");
let items = [];

function show(next) {
  items = next;
  sessionStorage.setItem(lets.windowId, JSON.stringify(items));
  list.replaceChildren(
    ...items.map(({ text }) => Object.assign(document.createElement("li"), { textContent: text })),
  );
}

// A reload keeps the list.
show(JSON.parse(sessionStorage.getItem(lets.windowId) ?? "[]"));

// Events go up to Claude.
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const item = { text: form.elements.text.value };
  show([...items, item]);
  form.reset();
  lets.emitNow("starter.added", item);
});
document.querySelector("#send").addEventListener("click", () => lets.emitNow("starter.export", { items }));

// Commands come down from Claude. Resuming a saved session sends `load`.
lets.on("starter.add", ({ text }) => show([...items, { text }]));
lets.on("starter.load", (data) => show(data.items ?? []));
lets.on("starter.snapshot", (_, command) => lets.emitNow("starter.snapshot", { items }, { re: command.id }));
