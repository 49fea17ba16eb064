import { deferred, showDialog } from "../ui";

const Shortcuts = deferred(() => import("./Shortcuts").then((m) => m.Shortcuts));
const Settings = deferred(() => import("./Settings").then((m) => m.Settings));

export function showShortcuts(): void {
  showDialog(<Shortcuts />);
}

export function showSettings(): void {
  showDialog(<Settings />);
}
