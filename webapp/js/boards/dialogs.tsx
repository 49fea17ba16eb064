import type { BoardRow } from "../generated/core";
import { deferred, showDialog } from "../ui";

const load = () => import("./BoardDialogs");
const NewBoard = deferred(() => load().then((m) => m.NewBoard));
const CHANGES = {
  rename: deferred(() => load().then((m) => m.RenameBoard)),
  repoint: deferred(() => load().then((m) => m.RepointBoard)),
  delete: deferred(() => load().then((m) => m.DeleteBoard)),
};

export function askForNewBoard(): void {
  showDialog(<NewBoard />);
}

export function askToChangeBoard(change: keyof typeof CHANGES, row: BoardRow): void {
  const Change = CHANGES[change];
  showDialog(<Change row={row} />);
}
