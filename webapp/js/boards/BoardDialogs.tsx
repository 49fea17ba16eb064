/** Making, renaming, re-pointing and deleting a board. */
import type { BoardRow } from "../generated/core";
import { act } from "../link";
import { switchBoard } from "../shell";
import { Confirm, Dialog, Field, FolderPicker, Input, useDraft } from "../ui";

const NO_FOLDER = "Type or pick a folder first.";

export function NewBoard() {
  const [folder, setFolder, forget] = useDraft("new-board", "");
  async function run() {
    switchBoard(await act("open_folder", { folder }));
    forget();
  }
  return (
    <Dialog
      size="medium"
      title="New board"
      description="A board shows the chats in one folder, those below it and those in its worktrees."
      submit={{ label: "Open board", run, disabledReason: !folder.trim() && NO_FOLDER }}
    >
      <FolderPicker value={folder} onValue={setFolder} suggest />
    </Dialog>
  );
}

export function RenameBoard({ row }: { row: BoardRow }) {
  const [name, setName, forget] = useDraft(`board-name.${row.id}`, row.name);
  const run = () => act("rename_board", { board: row.id, name }).then(forget);
  return (
    <Dialog
      title="Rename this board"
      submit={{ label: "Rename", run, disabledReason: !name.trim() && "Type a name first." }}
    >
      <Field label="Name">
        <Input value={name} onValue={setName} />
      </Field>
    </Dialog>
  );
}

export function RepointBoard({ row }: { row: BoardRow }) {
  const [folder, setFolder, forget] = useDraft(`board-folder.${row.id}`, row.label);
  const run = () => act("repoint_board", { board: row.id, folder }).then(forget);
  return (
    <Dialog
      size="medium"
      title="Change this board’s folder"
      description="Its cards and arrows stay, and the new folder’s chats join them."
      submit={{ label: "Change folder", run, disabledReason: !folder.trim() && NO_FOLDER }}
    >
      <FolderPicker value={folder} onValue={setFolder} suggest />
    </Dialog>
  );
}

export function DeleteBoard({ row }: { row: BoardRow }) {
  return (
    <Confirm
      title={`Delete the board “${row.name}”?`}
      description="Its layout, names and arrows are deleted for good. No chat is stopped or told, and the folder is not touched."
      action="Delete board"
      danger
      onConfirm={() => act("delete_board", { board: row.id }).then(() => switchBoard(null))}
    />
  );
}
