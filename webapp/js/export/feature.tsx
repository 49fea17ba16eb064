import { Download, FileText } from "lucide-react";
import { type BoardProps, type Feature, type PairProps, useAwayReason } from "../shell";
import { Button, deferred, IconButton, showDialog } from "../ui";

const SnapshotDialog = deferred(() => import("./dialogs").then((m) => m.SnapshotDialog));
const MarkdownDialog = deferred(() => import("./dialogs").then((m) => m.MarkdownDialog));

function exportSnapshot(board: string): void {
  showDialog(<SnapshotDialog board={board} />);
}

function useUnreadable(): string | null {
  return useAwayReason() && "talkboard is not running, so the transcripts cannot be read.";
}

function Toolbar({ board }: BoardProps) {
  return (
    <IconButton
      icon={Download}
      label="Export snapshot"
      disabledReason={useUnreadable()}
      onClick={() => exportSnapshot(board)}
    />
  );
}

function ConversationActions({ board, source, target }: PairProps) {
  return (
    <Button
      size="small"
      icon={FileText}
      disabledReason={useUnreadable()}
      onClick={() => showDialog(<MarkdownDialog board={board} source={source.id} target={target.id} />)}
    >
      Export as Markdown
    </Button>
  );
}

export default {
  order: 70,
  Toolbar,
  ConversationActions,
  commands: [
    { id: "export", label: "Export snapshot", icon: Download, run: ({ board }) => exportSnapshot(board.id) },
  ],
} satisfies Feature;
