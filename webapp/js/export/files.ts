/** Making an export's file, and handing it to the user. */
import type { ExportDraft, Exported, Tally } from "../generated/core";
import { act } from "../link";
import { BUILD } from "../link/build";

const DATA = '<script id="snapshot" type="application/json">';

export interface Made {
  file: File;
  tally: Tally;
}

async function masked(drafting: Promise<ExportDraft>): Promise<Exported> {
  const [{ id, text }, { findSecrets }] = await Promise.all([drafting, import("./secretlint")]);
  return act("finish_export", { draft: id, secrets: await findSecrets(text) });
}

async function viewer(): Promise<string> {
  const response = await fetch(`/assets/viewer-${BUILD}.html`).catch(() => null);
  if (!response?.ok)
    throw new Error("The snapshot's viewer could not be loaded. Reload the page and try again.");
  return response.text();
}

export async function makeSnapshot(board: string, own_messages: boolean): Promise<Made> {
  const drafting = act("draft_snapshot", { board, own_messages });
  const [{ name, text, tally }, page] = await Promise.all([masked(drafting), viewer()]);
  const at = page.indexOf(DATA) + DATA.length;
  return { file: new File([page.slice(0, at), text, page.slice(at)], name, { type: "text/html" }), tally };
}

export async function makeMarkdown(board: string, source: string, target: string): Promise<Made> {
  const { name, text, tally } = await masked(act("draft_markdown", { board, source, target }));
  return { file: new File([text], name, { type: "text/markdown" }), tally };
}

export function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
