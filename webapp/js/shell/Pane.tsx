import { X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Boundary, IconButton } from "../ui";
import { passFocus } from "./focus";

interface PaneProps {
  label: string;
  title: ReactNode;
  /** Goes beside the close button. */
  tools?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** The frame of a panel beside the board. */
export function Pane({ label, title, tools, onClose, children }: PaneProps) {
  useEffect(passFocus, []);
  return (
    <section className="pane" aria-label={label} tabIndex={-1}>
      <div className="pane-head">
        <h2 className="grow row">{title}</h2>
        {tools}
        <IconButton icon={X} label="Close panel" onClick={onClose} />
      </div>
      <Boundary>{children}</Boundary>
    </section>
  );
}
