/** What other features use. Each button draws itself disabled, with the reason, where it cannot work. */
export { CompactButton, HandOffButton } from "./controls";
