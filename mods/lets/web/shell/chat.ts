/** The chat panel, and the tab at the window's edge that opens it. */
import type { Upload } from "../client";
import { createChatLog } from "./chat-log";
import { createSprite } from "./companion/sprite";
import { h, icon, iconButton } from "./dom";
import { chooseFiles, onDroppedFiles, onPastedFiles } from "./media";
import type { Stage } from "./stage";

const PRESENCE = {
  offline: [
    "Not connected",
    "The chat behind this window cannot be reached. Messages wait here until it can.",
  ],
  listening: ["Claude is listening", ""],
  away: ["Claude is not listening", "It gets your messages when it next listens, or with your next prompt."],
} as const;

export type Presence = keyof typeof PRESENCE;

function preview(upload: Upload): HTMLElement {
  const name = upload.path.split(/[\\/]/).at(-1) ?? "file";
  if (upload.mime.startsWith("image/")) return h("img", "lets-thumb", { src: upload.url, alt: name });
  return h("span", "lets-kbd", {}, name);
}

export function createChat(
  { lets, root, side }: Stage,
  store: (blob: Blob, source: string) => Promise<Upload | null>,
) {
  const log = createChatLog(() => tab.toggleAttribute("data-unread", !api.isOpen));
  const attachments = new Set<Promise<Upload | null>>();
  const name = h("strong");
  const status = h("small", "lets-presence");
  const notice = h("p", "lets-chat-notice");
  const tray = h("div", "lets-row lets-attachments");
  const input = h("textarea", "", { rows: 1, placeholder: "Message Claude", "aria-label": "Message" });
  const composer = h(
    "div",
    "lets-composer",
    {},
    iconButton("plus", "Attach a file", async () => attachAll(await chooseFiles("", true), "file")),
    input,
    iconButton("send", "Send message", send),
  );
  const title = h("div", "lets-choice", {}, name, status);
  const header = h(
    "div",
    "lets-chat-head",
    {},
    createSprite(),
    title,
    iconButton("close", "Close chat", close),
  );
  const panel = h("div", "lets-chat", { role: "region", "aria-label": "Chat" });
  panel.append(header, log.element, notice, tray, composer);
  const tab = h("button", "lets-chat-tab", { type: "button", "aria-label": "Open chat" }, icon("chat"));
  tab.title = "Chat (Ctrl+/)";
  tab.onclick = () => open(true);
  let returnFocus: Element | null = null;

  function setOpen(isOpen: boolean): void {
    panel.hidden = !isOpen;
    tab.hidden = isOpen;
    root.dataset.chat = isOpen ? "open" : "closed";
  }

  function open(focus = false): void {
    if (!api.isOpen) {
      returnFocus = document.activeElement;
      setOpen(true);
    }
    tab.removeAttribute("data-unread");
    if (focus) input.focus();
  }

  function close(): void {
    const hadFocus = panel.contains(document.activeElement);
    setOpen(false);
    if (hadFocus && returnFocus instanceof HTMLElement) returnFocus.focus();
  }

  async function attach(file: Blob, source = "file"): Promise<Upload | null> {
    const uploading = store(file, source);
    const content = h("span", "lets-dim", {}, "Uploading…");
    const remove = () => {
      attachments.delete(uploading);
      chip.remove();
    };
    const chip = tray.appendChild(
      h("span", "", {}, content, iconButton("close", "Remove attachment", remove)),
    );
    attachments.add(uploading);
    if (!api.isOpen) open();
    const upload = await uploading;
    if (upload) content.replaceWith(preview(upload));
    else remove();
    return upload;
  }

  function attachAll(files: File[], source: string): void {
    for (const file of files) void attach(file, source);
  }

  async function send(): Promise<void> {
    const text = input.value.trim();
    const pending = [...attachments];
    input.value = "";
    attachments.clear();
    tray.replaceChildren();
    const uploads = (await Promise.all(pending)).filter((upload) => upload !== null);
    if (!text && !uploads.length) return;
    const message = log.append("you", text);
    if (uploads.length) message.append(h("div", "lets-row", {}, ...uploads.map(preview)));
    const files = uploads.length ? uploads.map(({ path, mime }) => ({ path, mime })) : undefined;
    const accepted = await lets.emitNow("chat.message", { text, attachments: files });
    if (accepted === false) log.append("system", "That message was not delivered: the host refused it.");
  }

  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void send();
  };
  onPastedFiles(panel, (files) => attachAll(files, "paste"));
  onDroppedFiles(panel, (files) => attachAll(files, "drop"));
  setOpen(false);
  side.before(tab);
  side.append(panel);

  const api = {
    open,
    close,
    toggle: (focus = false) => (api.isOpen ? close() : open(focus)),
    append: log.append,
    stream: log.stream,
    typing: log.typing,
    attach,
    get isOpen(): boolean {
      return !panel.hidden;
    },
  };
  return {
    api,
    setName: (text: string) => name.replaceChildren(text),
    setPresence(presence: Presence): void {
      [status.textContent, notice.textContent] = PRESENCE[presence];
      status.dataset.presence = presence;
      tab.dataset.presence = presence;
    },
  };
}
