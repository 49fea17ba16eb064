/** What other features use. */
export { openNewTeam } from "./open";
