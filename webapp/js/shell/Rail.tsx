import { Keyboard, Settings } from "lucide-react";
import { showSettings, showShortcuts } from "../help/dialogs";
import { Boundary, IconButton } from "../ui";
import { togglePanel, useNavigation } from "./navigation";
import { features } from "./Slot";

/** The buttons down the left edge: one for each side panel, then help and settings. */
export function Rail({ board }: { board: string | null }) {
  const open = useNavigation((at) => at.panel);
  const panels = features().flatMap((feature) => feature.panels ?? []);
  return (
    <nav className="rail" aria-label="Panels">
      {panels.map(
        ({ id, title, icon, Badge }) =>
          board &&
          icon && (
            <div key={id} className="rail-item">
              <IconButton
                icon={icon}
                label={title}
                aria-pressed={open === id}
                onClick={() => togglePanel(id)}
              />
              {Badge && (
                <span className="rail-badge">
                  <Boundary>
                    <Badge board={board} />
                  </Boundary>
                </span>
              )}
            </div>
          ),
      )}
      <div className="grow" />
      <IconButton icon={Keyboard} label="Keyboard shortcuts" shortcut="?" onClick={showShortcuts} />
      <IconButton icon={Settings} label="Settings" onClick={showSettings} />
    </nav>
  );
}
