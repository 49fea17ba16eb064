const NAMES: Record<string, string> = { Mod: /Mac/.test(navigator.platform) ? "⌘" : "Ctrl", Escape: "Esc" };

/** The keys of a shortcut such as "Mod+Shift+Z", as this keyboard names them. */
export function keyNames(shortcut: string): string[] {
  return shortcut.split(/\+(?=.)/).map((key) => NAMES[key] ?? key);
}

export function Keys({ shortcut }: { shortcut: string }) {
  return (
    <span className="keys">
      {keyNames(shortcut).map((key) => (
        <kbd key={key}>{key}</kbd>
      ))}
    </span>
  );
}
