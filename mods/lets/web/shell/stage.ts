/** What every part of the shell is given. */
import type { Lets } from "../client";

export interface Stage {
  lets: Lets;
  /** The `.lets-shell` element. */
  root: HTMLElement;
  /** The column at the right that the dock and the chat share. */
  side: HTMLElement;
  /** Aborted when the shell is destroyed. */
  signal: AbortSignal;
}
