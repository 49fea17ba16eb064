import { useRef, useState } from "react";

/** What to tell the user about a rejection. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Tracks one piece of work. `run` never rejects: it says whether the work succeeded, and never overlaps itself. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => unknown) {
  const [running, setRunning] = useState(false);
  const [problem, setProblem] = useState<string | null>(null);
  const busy = useRef(false);

  async function run(...args: Args): Promise<boolean> {
    if (busy.current) return false;
    busy.current = true;
    setRunning(true);
    setProblem(null);
    try {
      await work(...args);
      return true;
    } catch (error) {
      setProblem(messageOf(error));
      return false;
    } finally {
      busy.current = false;
      setRunning(false);
    }
  }

  return { run, running, problem, dismiss: () => setProblem(null) };
}
