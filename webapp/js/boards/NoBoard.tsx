import { CircleAlert, LayoutDashboard } from "lucide-react";
import { useLink, useTopic, useTopicProblem } from "../link";
import { switchBoard, useAwayReason, useNavigation } from "../shell";
import { Button, Empty } from "../ui";
import { askForNewBoard } from "./dialogs";

/** What shows in place of a board: that it is on its way, why it cannot be opened, or how to make one. */
export function NoBoard({ problem, missing }: { problem: string | null; missing: boolean }) {
  const { state } = useLink();
  const away = useAwayReason();
  const board = useNavigation((at) => at.board);
  const folder = useNavigation((at) => at.folder);
  const broken = useTopicProblem("board", board === null ? null : { board });
  const boards = useTopic("overview", {})?.boards;
  const other = boards?.find(({ id }) => id !== board);
  const actions = (
    <>
      <Button variant="primary" disabledReason={away} onClick={askForNewBoard}>
        New board
      </Button>
      {other && <Button onClick={() => switchBoard(other.id)}>Open “{other.name}”</Button>}
    </>
  );

  if (state === "failed") return null; // a banner says why
  if (problem ?? broken)
    return (
      <Empty icon={CircleAlert} title="This board cannot be opened" actions={actions}>
        {problem ?? broken}
      </Empty>
    );
  if (state === "starting" || (!away && !missing && (board ?? folder ?? !boards)))
    return <p className="empty muted">Opening the board…</p>;
  if (missing && !away)
    return (
      <Empty icon={LayoutDashboard} title="There is no such board" actions={actions}>
        It may have been deleted.
      </Empty>
    );
  return (
    <Empty icon={LayoutDashboard} title="No board is open" actions={actions}>
      A board shows the Claude Code chats of one folder.
    </Empty>
  );
}
