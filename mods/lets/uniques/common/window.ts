/** What graph and den do alike as windows: follow the system's theme, ask Claude, and hand off. */
import type { Fields } from "@lets/client";
import type { ShellApi } from "@lets/shell";

export function followSystemTheme(): void {
  const light = matchMedia("(prefers-color-scheme: light)");
  const apply = () =>
    document.documentElement.setAttribute("data-lets-theme", light.matches ? "light" : "dark");
  light.addEventListener("change", apply);
  apply();
}

/** Sends an event that the person is waiting on, and tells them if it cannot go. */
export async function deliver(shell: ShellApi, type: string, data: Fields): Promise<void> {
  if (shell.lets.status !== "open") shell.toast("Not connected. This is sent once the chat is back.", "warn");
  if (!(await shell.lets.emitNow(type, data))) {
    shell.toast(
      "Not sent: the host refused it, perhaps for its size. Your work is still here.",
      "error",
      8000,
    );
  }
}

/** Asks a question. It shows in the chat, where the answer will come. */
export function askClaude(shell: ShellApi, type: string, question: string, details: Fields): void {
  shell.chat.append("you", question);
  shell.chat.open();
  void deliver(shell, type, { question, ...details });
}

/** Whether a key press belongs to a text field, a dialog or the shell, and so is no shortcut. */
export function isTyping({ target }: KeyboardEvent): boolean {
  const owners = "input:not([type=range]), textarea, select, dialog, .lets-chat, .lets-card[data-id]";
  return target instanceof Element && target.closest(owners) !== null;
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
