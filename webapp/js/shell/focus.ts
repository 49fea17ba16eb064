/** Moving the keyboard's focus between the board and the panel at its right. */
import { clearSelection, useNavigation } from "./navigation";

export function focusCard(card: string): void {
  document.querySelector<HTMLElement>(`[data-card-id="${CSS.escape(card)}"]`)?.focus({ preventScroll: true });
}

/** Focus the details or conversation that is about to open. */
export function focusDetails(): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>("#details .pane")?.focus());
}

/** Close the details or conversation. If focus was inside, it returns to the card. */
export function closeDetails(): void {
  const { card, pair } = useNavigation.getState();
  const from = card ?? pair?.[0];
  if (from && document.activeElement?.closest("#details")) focusCard(from);
  clearSelection();
}
