import { Keyboard, Settings } from "lucide-react";
import type { Feature } from "../shell";
import { showSettings, showShortcuts } from "./dialogs";

export default {
  order: 90,
  commands: [
    { id: "settings", label: "Settings", icon: Settings, shortcut: ",", run: showSettings },
    { id: "shortcuts", label: "Keyboard shortcuts", icon: Keyboard, shortcut: "?", run: showShortcuts },
  ],
} satisfies Feature;
