import { MessagesSquare } from "lucide-react";
import { useTopicPart } from "../link";
import { openPanel, useReadOnly } from "../shell";
import { Button, Empty, ShellCommand } from "../ui";
import "./boards.css";

/** What a board with no cards shows, on the canvas and in the list. */
export function EmptyBoard({ board }: { board: string }) {
  const folder = useTopicPart("board", { board }, (view) => view?.folder) ?? "";
  const command = `cd '${folder.replaceAll("'", "'\\''")}' && claude`;
  // A damaged board has no folder, and a banner says what to do.
  if (useReadOnly() || !folder)
    return (
      <div className="empty-board">
        <Empty icon={MessagesSquare} title="No cards to show" />
      </div>
    );
  const actions = <Button onClick={() => openPanel("chats")}>Add a chat from another folder</Button>;
  return (
    <div className="empty-board">
      <Empty icon={MessagesSquare} title="No chats in this folder yet" actions={actions}>
        <p>
          Start Claude Code here and its card appears. With two cards, draw an arrow to have them work
          together.
        </p>
        <ShellCommand text={command} />
      </Empty>
    </div>
  );
}
