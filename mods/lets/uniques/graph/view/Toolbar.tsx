/** The top bar's tools, the list of shortcuts, and the Ask dialog. */
import {
  Database,
  Diamond,
  Grid3x3,
  Group,
  Image,
  Keyboard,
  Lightbulb,
  Network,
  Orbit,
  RectangleHorizontal,
  Redo2,
  StickyNote,
  Undo2,
} from "lucide-react";
import { AskDialog } from "../../common/AskDialog";
import { Tool, TopBar } from "../../common/TopBar";
import { redo, selection, undo, useBoard } from "../board";
import { ask, questions, sendToClaude, shell } from "../companion";
import { startNode, tidy } from "../edits";
import { KEY_HELP } from "../keys";

export const KIND_ICONS = [
  ["idea", Lightbulb],
  ["step", RectangleHorizontal],
  ["decision", Diamond],
  ["data", Database],
  ["note", StickyNote],
] as const;

function subject(): string {
  const [first, ...others] = selection();
  if (!first) return "this graph";
  return others.length ? `these ${others.length + 1} nodes` : `“${first.label}”`;
}

function Ask() {
  const asking = useBoard((state) => state.asking);
  const close = () => useBoard.setState({ asking: false });
  return <AskDialog subject={asking ? subject() : null} examples={questions()} onAsk={ask} onClose={close} />;
}

export function Toolbar() {
  const canUndo = useBoard((state) => state.past.length > 0);
  const canRedo = useBoard((state) => state.future.length > 0);
  return (
    <>
      <TopBar
        shell={shell}
        title="Graph"
        onAsk={() => useBoard.setState({ asking: true })}
        onSend={sendToClaude}
      >
        {KIND_ICONS.map(([kind, icon]) => (
          <Tool
            key={kind}
            icon={icon}
            label={`Add ${kind}`}
            style={{ color: `var(--${kind})` }}
            onClick={() => startNode(kind)}
          />
        ))}
        <Tool icon={Image} label="Add image" onClick={() => shell.media.pick()} />
        <Tool icon={Group} label="Add group" hint="G" onClick={() => startNode("group")} />
        <hr />
        <Tool icon={Network} label="Tree layout" style={{ rotate: "-90deg" }} onClick={() => tidy("tree")} />
        <Tool icon={Grid3x3} label="Grid layout" onClick={() => tidy("grid")} />
        <Tool icon={Orbit} label="Radial layout" onClick={() => tidy("radial")} />
        <hr />
        <Tool
          icon={Undo2}
          label="Undo"
          hint={canUndo ? "Ctrl+Z" : "nothing to undo"}
          disabled={!canUndo}
          onClick={undo}
        />
        <Tool
          icon={Redo2}
          label="Redo"
          hint={canRedo ? "Ctrl+Y" : "nothing to redo"}
          disabled={!canRedo}
          onClick={redo}
        />
        <Tool icon={Keyboard} label="Shortcuts" popoverTarget="shortcuts" />
      </TopBar>
      <dl id="shortcuts" className="lets-card" popover="auto">
        {KEY_HELP.map(([keys, effect]) => (
          <div key={keys}>
            <dt>
              <kbd className="lets-kbd">{keys}</kbd>
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
      <Ask />
    </>
  );
}
