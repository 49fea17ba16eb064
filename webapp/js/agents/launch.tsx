/** Starting something from a dialog. */
import { useEffect, useRef, useState } from "react";
import type { Launched } from "../generated/core";
import { act } from "../link";
import { bringIntoView } from "../shell";

/** `settle` rejects if a start failed. The failure then shows in the dialog or, if that is gone, on the board. */
export function useLaunch() {
  const [command, setCommand] = useState<string | null>(null);
  const open = useRef(true);
  useEffect(() => {
    open.current = true;
    return () => {
      open.current = false;
    };
  }, []);

  async function settle({ activity, card, problem, command }: Launched) {
    if (card) bringIntoView([card]);
    if (!problem) return;
    setCommand(command);
    if (open.current) await act("dismiss_activity", { activity });
    throw new Error(problem);
  }

  return { settle, command };
}
