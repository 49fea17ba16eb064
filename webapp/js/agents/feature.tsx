import { Code, Plus, SquareTerminal, Workflow, Zap } from "lucide-react";
import { act, useTopic, useTopicPart } from "../link";
import { attempt, type BoardProps, type CardProps, type Feature, useAwayReason, useReadOnly } from "../shell";
import { Badge, Button, deferred, IconButton, MenuItem, showDialog } from "../ui";
import { ActivityDetails, ActivityLine, BoardActivities, Handoffs } from "./activity";
import { ControlButtons, ControlItems } from "./controls";
import "./agents.css";

const NewAgent = deferred(() => import("./NewAgent").then((m) => m.NewAgent));
const NewWorkflow = deferred(() => import("./NewWorkflow").then((m) => m.NewWorkflow));
const EditorSetting = deferred(() => import("./EditorSetting").then((m) => m.EditorSetting));

const newAgent = (board: string) => showDialog(<NewAgent board={board} />);
const newWorkflow = (board: string) => showDialog(<NewWorkflow board={board} />);

function Toolbar({ board }: BoardProps) {
  const away = useAwayReason();
  if (useReadOnly()) return null;
  return (
    <>
      <IconButton
        icon={Workflow}
        label="New workflow"
        disabledReason={away}
        onClick={() => newWorkflow(board)}
      />
      <Button variant="primary" icon={Plus} disabledReason={away} onClick={() => newAgent(board)}>
        New agent
      </Button>
    </>
  );
}

function BoardMenu({ board }: BoardProps) {
  const away = useAwayReason();
  const readOnly = useReadOnly();
  const editor = useTopic("preferred_editor", readOnly ? null : {})?.label ?? "the editor";
  const open = (place: "terminal" | "editor") => () => attempt(act("open_board_folder", { board, place }));
  if (readOnly) return null;
  return (
    <>
      <MenuItem icon={SquareTerminal} disabledReason={away} onSelect={open("terminal")}>
        New chat in a terminal
      </MenuItem>
      <MenuItem icon={Code} disabledReason={away} onSelect={open("editor")}>
        Open the folder in {editor}
      </MenuItem>
    </>
  );
}

function UltracodeBadge({ board, card }: CardProps) {
  const on = useTopicPart("ultracode_cards", useReadOnly() ? null : { board }, (ids) =>
    ids.includes(card.id),
  );
  return on ? (
    <Badge tone="accent" icon={Zap} tip="Ultracode is on" role="img" aria-label="Ultracode is on" />
  ) : null;
}

export default {
  order: 60,
  Toolbar,
  BoardMenu,
  Banner: BoardActivities,
  CardBadges: UltracodeBadge,
  CardFooter: ActivityLine,
  CardMenu: ControlItems,
  DetailsActions: (props) => (
    <ControlButtons {...props} names={["interrupt", "wake", "compact", "hand_off"]} />
  ),
  DetailsTop: ActivityDetails,
  About: Handoffs,
  Settings: () => (useReadOnly() ? null : <EditorSetting />),
  commands: [
    {
      id: "new-agent",
      label: "New agent",
      icon: Plus,
      shortcut: "N",
      edits: true,
      run: ({ board }) => newAgent(board.id),
    },
    {
      id: "new-workflow",
      label: "New workflow",
      icon: Workflow,
      edits: true,
      run: ({ board }) => newWorkflow(board.id),
    },
  ],
} satisfies Feature;
