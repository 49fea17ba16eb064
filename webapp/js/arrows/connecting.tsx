/** Drawing an arrow: by dragging a handle onto a card, or by choosing one and then the other. */
import type { PointerEvent as ReactPointerEvent } from "react";
import { create } from "zustand";
import type { Point } from "../canvas/boxes";
import { useNavigation } from "../shell";
import { focusCard } from "../shell/focus";
import { deferred, showDialog } from "../ui";

const ConnectDialog = deferred(() => import("./ConnectDialog").then((m) => m.ConnectDialog));
const ConnectManyDialog = deferred(() =>
  import("../arranging/ConnectManyDialog").then((m) => m.ConnectManyDialog),
);

const DRAG_THRESHOLD = 6;
const IDLE = { sources: [], pointer: null };

/** The cards that an arrow is being drawn from, and where the pointer is on the screen. */
export const useConnecting = create<{ sources: readonly string[]; pointer: Point | null }>(() => IDLE);

function follow({ clientX, clientY }: PointerEvent): void {
  useConnecting.setState({ pointer: { x: clientX, y: clientY } });
}

export function startConnecting(sources: readonly string[]): void {
  useConnecting.setState({ sources });
  window.addEventListener("pointermove", follow);
  if (sources[0] && !document.activeElement?.matches("[data-card-id]")) focusCard(sources[0]);
}

/** Says whether an arrow was being drawn. */
export function cancelConnecting(): boolean {
  const drawing = useConnecting.getState().sources.length > 0;
  window.removeEventListener("pointermove", follow);
  useConnecting.setState(IDLE);
  return drawing;
}

useNavigation.subscribe((now, before) => now.board !== before.board && cancelConnecting());

/** Open the connect dialog, with `reason` filled in if one is given. */
export function askToConnect(board: string, source: string, target: string, reason = ""): void {
  showDialog(<ConnectDialog board={board} source={source} target={target} suggested={reason} />);
}

/** End the arrow that is being drawn on `target`. Says whether one was. */
export function finishConnecting(board: string, target: string): boolean {
  const sources = useConnecting.getState().sources.filter((id) => id !== target);
  if (sources.length > 1) showDialog(<ConnectManyDialog board={board} sources={sources} target={target} />);
  else if (sources[0]) askToConnect(board, sources[0], target);
  return cancelConnecting();
}

/** A click on a card's handle. */
export function toggleConnecting(board: string, card: string): void {
  if (!finishConnecting(board, card)) startConnecting([card]);
}

export function dragFromHandle(board: string, card: string, down: ReactPointerEvent): void {
  if (down.button !== 0) return;
  let dragged = false;
  const listening = new AbortController();
  const { signal } = listening;
  function moved(event: PointerEvent) {
    if (dragged || Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < DRAG_THRESHOLD)
      return;
    dragged = true;
    startConnecting([card]);
  }
  function released({ type, clientX, clientY }: PointerEvent) {
    listening.abort();
    if (!dragged) return;
    const target = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-card-id]")
      ?.dataset.cardId;
    if (target && type === "pointerup") finishConnecting(board, target);
    else cancelConnecting();
    // The click that ends a drag is not a click on anything.
    const swallow = (event: Event) => event.stopPropagation();
    window.addEventListener("click", swallow, true);
    setTimeout(() => window.removeEventListener("click", swallow, true));
  }
  window.addEventListener("pointermove", moved, { signal });
  window.addEventListener("pointerup", released, { signal });
  window.addEventListener("pointercancel", released, { signal });
}
