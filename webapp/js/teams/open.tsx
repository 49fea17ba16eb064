import type { TeamSpec } from "../generated/core";
import { deferred, showDialog } from "../ui";

const NewTeam = deferred(() => import("./NewTeam").then((m) => m.NewTeam));

/**
 * Open the New team dialog, filled in with `filled` if that is given.
 *
 * A member's `after` lists the positions of those whose work it builds on: each becomes an arrow, and the
 * master is told. `briefing` is further text for the master. Edits to a filled-in form are kept apart from
 * the plain form's, under `draft`: pass a key that changes when `filled` does.
 */
export function openNewTeam(
  board: string,
  filled?: Partial<TeamSpec>,
  draft = filled ? crypto.randomUUID() : "",
): void {
  showDialog(<NewTeam board={board} filled={filled} draftKey={`new-team.${board}.${draft}`} />);
}
