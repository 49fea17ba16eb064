type KeyPress = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/** Whether a key press is a shortcut such as "Mod+Shift+Z". */
export function matchesShortcut(shortcut: string, press: KeyPress): boolean {
  const keys = shortcut.split(/\+(?=.)/);
  const key = keys.at(-1) ?? "";
  // Which symbols take Shift depends on the keyboard's layout.
  const symbol = /^[^a-z]$/i.test(key);
  return (
    press.key?.toLowerCase() === key.toLowerCase() &&
    keys.includes("Mod") === (press.ctrlKey || press.metaKey) &&
    keys.includes("Alt") === press.altKey &&
    (symbol || keys.includes("Shift") === press.shiftKey)
  );
}
