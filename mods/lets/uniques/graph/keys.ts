/** Keyboard shortcuts. */
import { isTyping } from "../common/window";
import { board, redo, select, selection, undo } from "./board";
import { frame } from "./camera";
import { connectSelection, duplicate, removeSelection, startNode, startRenaming } from "./edits";

const SHORTCUTS: Record<string, () => void> = {
  n: () => startNode("idea", { parent: selection()[0]?.id }),
  c: connectSelection,
  g: () => startNode("group"),
  f: () => frame(selection().length ? selection() : board().graph.nodes),
  f2: () => startRenaming(selection()[0]),
  delete: removeSelection,
  backspace: removeSelection,
  escape: () => select([]),
  "ctrl+a": () => select(board().graph.nodes),
  "ctrl+d": duplicate,
  "ctrl+z": undo,
  "ctrl+y": redo,
  "ctrl+shift+z": redo,
};

export const KEY_HELP = [
  ["Double-click", "Add a node, or rename one"],
  ["N", "Add a node, connected to the selected one"],
  ["Enter", "Rename. Shift+Enter adds a line of detail"],
  ["Tab", "While typing: go on to a connected node"],
  ["Drag the dot", "Connect, or add a node where you let go"],
  ["Shift+drag", "Select several"],
  ["C", "Connect the selection"],
  ["G", "Group the selection"],
  ["F", "Fit the view"],
  ["Ctrl+D", "Duplicate"],
  ["Ctrl+V", "Paste an image"],
  ["Right-click", "Call or hide the companion"],
  ["Ctrl+/", "Chat"],
];

/** Enter on a node that has focus selects it first, and only then renames it. */
function renames(event: KeyboardEvent): boolean {
  const target = event.target as HTMLElement;
  const id = target.closest<HTMLElement>(".react-flow__node")?.dataset.id;
  const ready = id ? board().selectedNodes.has(id) : !target.closest("button, a");
  return event.key === "Enter" && ready;
}

export function onKey(event: KeyboardEvent): void {
  if (isTyping(event) || event.altKey || (event.target as Element).closest(".lets-menu")) return;
  const modifiers = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}`;
  const action = SHORTCUTS[renames(event) ? "f2" : modifiers + event.key.toLowerCase()];
  if (!action) return;
  if (event.key !== "Escape") event.preventDefault();
  action();
}
