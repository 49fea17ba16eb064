/** The dialogs that show what an export will hold, before it is saved. */
import { type ReactNode, useCallback, useEffect, useState } from "react";
import type { Tally } from "../generated/core";
import type { BoardProps } from "../shell";
import { Checkbox, Dialog, messageOf, Notice, Problem, plural, Spinner } from "../ui";
import { useFaintArrows } from "../watchdog/traffic";
import { download, type Made, makeMarkdown, makeSnapshot } from "./files";
import "./export.css";

type Make = () => Promise<Made>;

export function SnapshotDialog({ board }: BoardProps) {
  const [own, setOwn] = useState(false);
  return (
    <ExportDialog
      title="Export snapshot"
      description="One HTML file with this board, read-only. It opens in any browser, without talkboard or a network."
      action="Download snapshot"
      inside={ON_A_BOARD}
      make={useCallback(() => makeSnapshot(board, own), [board, own])}
    >
      <LeftOut board={board} />
      <Checkbox
        label="Include the chats' own messages"
        hint="Each chat’s newest prompts, replies and steps. Never tool output or system prompts."
        checked={own}
        onValue={setOwn}
      />
    </ExportDialog>
  );
}

/** Only what the user chose to draw is shared, so say what the live board shows beyond that. */
function LeftOut({ board }: BoardProps) {
  const count = useFaintArrows(board)?.reduce((sum, faint) => sum + faint.count, 0);
  if (!count) return null;
  return (
    <Notice>
      Left out: {plural(count, "message")} between chats that no arrow joins. To include a pair, click its
      dashed line’s label, then “Keep this arrow”.
    </Notice>
  );
}

export function MarkdownDialog({ board, source, target }: BoardProps & { source: string; target: string }) {
  return (
    <ExportDialog
      title="Export as Markdown"
      description="This conversation, word for word, in one text file."
      action="Download Markdown"
      inside={ON_AN_ARROW}
      make={useCallback(() => makeMarkdown(board, source, target), [board, source, target])}
    />
  );
}

/** What `make` made. The outcome of an earlier `make` is never given. */
function useMade(make: Make): { made?: Made; problem?: string } {
  const [outcome, setOutcome] = useState<{ make: Make; made?: Made; problem?: string }>();
  useEffect(() => {
    let wanted = true;
    make().then(
      (made) => wanted && setOutcome({ make, made }),
      (error) => wanted && setOutcome({ make, problem: messageOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [make]);
  return outcome?.make === make ? outcome : {};
}

interface ExportProps {
  title: string;
  description: string;
  action: string;
  inside: Rows;
  make: Make;
  children?: ReactNode;
}

function ExportDialog({ title, description, action, inside, make, children }: ExportProps) {
  const { made, problem } = useMade(make);
  const footer = made ? (
    <span className="hint truncate">
      {made.file.name}, {sizeOf(made.file)}
    </span>
  ) : (
    !problem && (
      <>
        <Spinner /> <span className="hint">Reading and masking…</span>
      </>
    )
  );
  return (
    <Dialog
      size="medium"
      title={title}
      description={description}
      footer={footer || <span />}
      submit={{
        label: action,
        disabledReason: !made && (problem ?? "The messages are still being read."),
        run: () => made && download(made.file),
      }}
    >
      <div className="export-tally">
        <Counts title="Inside" rows={inside} tally={made?.tally} />
        <Counts title="Masked" rows={MASKED} tally={made?.tally} />
      </div>
      {children}
      <p className="hint">No rule can know every secret, so read the file before you share it.</p>
      <Problem>{problem}</Problem>
    </Dialog>
  );
}

type Rows = Partial<Record<keyof Tally, string>>;

const ON_AN_ARROW: Rows = { messages: "Messages between chats", notes: "Notes from talkboard" };
const ON_A_BOARD: Rows = {
  cards: "Cards",
  arrows: "Arrows",
  ...ON_AN_ARROW,
  own_messages: "Chats’ own messages",
};
const MASKED: Rows = {
  secrets: "Keys and tokens",
  passwords: "Passwords",
  homes: "Home folder, shortened to ~",
  sockets: "Socket paths",
};

function Counts({ title, rows, tally }: { title: string; rows: Rows; tally?: Tally }) {
  return (
    <section>
      <h3 className="heading">{title}</h3>
      <dl>
        {Object.entries(rows).map(([key, label]) => (
          <div key={key} className="row" data-tally={key}>
            <dt className="grow">{label}</dt>
            <dd>{tally?.[key as keyof Tally].toLocaleString("en") ?? "…"}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function sizeOf({ size }: File): string {
  return size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}
