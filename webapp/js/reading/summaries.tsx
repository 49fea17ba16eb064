/** The TL;DRs of the open chat, and the setting that turns them off. */
import { useState } from "react";
import type { Summary } from "../generated/core";
import { useTopic } from "../link";
import { Section, useReadOnly } from "../shell";
import { Switch, useStored } from "../ui";

const useSummarising = () => useStored("summaries", true);

/** A reply keeps its TL;DR while the chat is open, even once it is no longer among the latest. */
export function useSummaries(session: string): Record<string, Summary> | undefined {
  const [wanted] = useSummarising();
  const on = !useReadOnly() && wanted;
  const latest = useTopic("summaries", on ? { session } : null);
  const [seen, setSeen] = useState({ latest, all: latest });
  if (seen.latest !== latest) {
    const made = Object.entries(seen.all ?? {}).filter(([, summary]) => summary.text);
    setSeen({ latest, all: { ...Object.fromEntries(made), ...latest } });
  }
  return on ? seen.all : undefined;
}

export function SummarySettings() {
  const [on, setOn] = useSummarising();
  if (useReadOnly()) return null;
  return (
    <Section title="Reading">
      <Switch
        label="Show a TL;DR for long replies"
        hint="A small model writes it, on your Claude login, once for each of an open chat’s latest replies."
        checked={on}
        onValue={(value) => setOn(value)}
      />
    </Section>
  );
}
