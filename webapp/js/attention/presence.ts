/** Whether the user is at this page. No timer runs for it. */
import { useEffect, useSyncExternalStore } from "react";
import { act, useLink } from "../link";

const REPORT_EVERY = 60_000;

function listen(events: string[], listener: () => void): () => void {
  const listening = new AbortController();
  for (const event of events) {
    window.addEventListener(event, listener, { capture: true, passive: true, signal: listening.signal });
  }
  return () => listening.abort();
}

const onFocusChange = (listener: () => void) => listen(["focus", "blur", "visibilitychange"], listener);
const isLooking = () => !document.hidden && document.hasFocus();

export function useLooking(): boolean {
  return useSyncExternalStore(onFocusChange, isLooking);
}

/** Tells the core, at most once a minute, that the user is here. */
export function useReportPresence(): void {
  const live = useLink().state === "live";
  useEffect(() => {
    if (!live) return;
    let reported = 0;
    function report() {
      if (document.hidden || Date.now() - reported < REPORT_EVERY) return;
      reported = Date.now();
      act("note_presence", {}).catch(() => {}); // all that is lost is a digest
    }
    report();
    return listen(["pointermove", "pointerdown", "keydown", "wheel", "focus"], report);
  }, [live]);
}
