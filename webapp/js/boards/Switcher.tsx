import {
  Check,
  ChevronDown,
  CircleAlert,
  FolderInput,
  LayoutDashboard,
  Pencil,
  Plus,
  Trash2,
} from "lucide-react";
import { useTopic } from "../link";
import { switchBoard, useAwayReason, useReadOnly } from "../shell";
import { Slot } from "../shell/Slot";
import { Button, Menu, MenuItem, MenuLabel, MenuSeparator, plural } from "../ui";
import { askForNewBoard, askToChangeBoard } from "./dialogs";
import "./boards.css";

/** The board's name, which opens the list of boards and this one's menu. */
export function BoardSwitcher({ board, name }: { board: string | null; name?: string | null }) {
  const boards = useTopic("overview", {})?.boards ?? [];
  const away = useAwayReason();
  const row = boards.find(({ id }) => id === board);
  if (useReadOnly()) return <span className="board-name truncate">{name}</span>;
  const trigger = (
    <Button variant="ghost" className="board-switcher">
      {name && <span className="visually-hidden">Boards: </span>}
      <span className="board-name truncate">{name ?? "Boards"}</span>
      {row && <span className="board-folder hint truncate">{row.label}</span>}
      <ChevronDown className="muted" aria-hidden />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {boards.length > 0 && <MenuLabel>Boards</MenuLabel>}
      {boards.map(({ id, name, label, cards, problem }) => (
        <MenuItem
          key={id}
          icon={problem ? CircleAlert : id === board ? Check : LayoutDashboard}
          hint={problem ?? `${label} · ${plural(cards, "card")}`}
          onSelect={() => switchBoard(id)}
        >
          {name}
        </MenuItem>
      ))}
      <MenuItem icon={Plus} disabledReason={away} onSelect={askForNewBoard}>
        New board…
      </MenuItem>
      {row && (
        <>
          <MenuSeparator />
          <MenuItem icon={Pencil} onSelect={() => askToChangeBoard("rename", row)}>
            Rename this board…
          </MenuItem>
          <MenuItem
            icon={FolderInput}
            disabledReason={away}
            onSelect={() => askToChangeBoard("repoint", row)}
          >
            Change its folder…
          </MenuItem>
          <Slot name="BoardMenu" props={{ board: row.id }} />
          <MenuSeparator />
          <MenuItem
            icon={Trash2}
            danger
            disabledReason={away}
            onSelect={() => askToChangeBoard("delete", row)}
          >
            Delete this board…
          </MenuItem>
        </>
      )}
    </Menu>
  );
}
