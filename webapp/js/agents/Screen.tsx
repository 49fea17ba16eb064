/** A background agent's screen. It only shows: nothing typed here reaches the agent. */
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { RefreshCw } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { act } from "../link";
import type { CardProps } from "../shell";
import { Button, Dialog, Problem, useAction } from "../ui";

const SIZE = { cols: 200, rows: 50 }; // what Claude Code draws for until a terminal attaches
const GLYPH_WIDTH = 0.62; // of the font size, with room for the padding

export function Screen({ board, card }: CardProps) {
  const [holder, setHolder] = useState<HTMLElement | null>(null);
  const terminal = useRef<Terminal>(null);
  const read = useAction(async () => {
    const output = await act("read_screen", { board, card: card.id });
    terminal.current?.reset();
    terminal.current?.write(output);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: it is read once, and then on request
  useEffect(() => {
    if (!holder) return;
    const fontFamily = getComputedStyle(holder).getPropertyValue("--mono");
    const made = new Terminal({
      ...SIZE,
      fontFamily,
      fontSize: Math.max(9, Math.floor(holder.clientWidth / SIZE.cols / GLYPH_WIDTH)),
      disableStdin: true,
      linkHandler: { activate() {} },
    });
    made.attachCustomKeyEventHandler(() => false); // Tab and Esc stay the dialog's
    made.open(holder);
    terminal.current = made;
    read.run();
    return () => made.dispose();
  }, [holder]);

  return (
    <Dialog
      size="large"
      title={`Screen of “${card.title}”`}
      footer={
        <Button icon={RefreshCw} busy={read.running} onClick={() => read.run()}>
          Refresh
        </Button>
      }
    >
      <Problem>{read.problem}</Problem>
      <div className="agent-screen" ref={setHolder} />
    </Dialog>
  );
}
