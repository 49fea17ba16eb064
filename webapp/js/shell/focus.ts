/** Moving the keyboard's focus between the board and the panel at its right. */
import { clearSelection, useNavigation } from "./navigation";

export function focusCard(card: string): void {
  document.querySelector<HTMLElement>(`[data-card-id="${CSS.escape(card)}"]`)?.focus({ preventScroll: true });
}

/** What had the focus when a panel was asked to take it. */
let askedFrom: Element | null = null;

/** Focus the details or conversation that is about to open. */
export function focusDetails(): void {
  askedFrom = document.activeElement;
  requestAnimationFrame(passFocus);
}

/** Once the panel is there, it takes the focus that was meant for it, unless the user has moved on. */
export function passFocus(): void {
  const pane = document.querySelector<HTMLElement>("#details .pane");
  if (!pane || !askedFrom) return;
  if (document.activeElement === askedFrom || document.activeElement === document.body) pane.focus();
  askedFrom = null;
}

/** Close the details or conversation. If focus was inside, it returns to the card. */
export function closeDetails(): void {
  const { card, pair } = useNavigation.getState();
  const from = card ?? pair?.[0];
  if (from && document.activeElement?.closest("#details")) focusCard(from);
  clearSelection();
}
