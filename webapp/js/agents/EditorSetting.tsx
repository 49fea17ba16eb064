import { useEffect, useState } from "react";
import type { EditorChoice } from "../generated/core";
import { act, useTopic } from "../link";
import { Section } from "../shell";
import { Field, messageOf, Problem, Select, useAction } from "../ui";

export function EditorSetting() {
  const preferred = useTopic("preferred_editor", {});
  const [found, setFound] = useState<EditorChoice[]>();
  const [problem, setProblem] = useState<string>();
  const choose = useAction((editor: string) =>
    act("prefer_editor", { editor: editor as EditorChoice["id"] }),
  );
  useEffect(() => {
    act("find_editors", {}).then(setFound, (error) => setProblem(messageOf(error)));
  }, []);
  if (!preferred) return null;
  return (
    <Section title="Agents">
      <Field
        label="Preferred editor"
        hint="Where chats and folders open. It needs the Claude Code extension."
      >
        <Select value={preferred.id} onValue={choose.run}>
          {(found ?? [preferred]).map(({ id, label, installed }) => (
            <option key={id} value={id}>
              {installed ? label : `${label} (not found)`}
            </option>
          ))}
        </Select>
      </Field>
      <Problem>{choose.problem ?? problem}</Problem>
    </Section>
  );
}
