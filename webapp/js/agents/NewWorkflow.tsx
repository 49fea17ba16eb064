import { MOST_WORKFLOW_AGENTS } from "../generated/core";
import { act } from "../link";
import { type BoardProps, useAwayReason } from "../shell";
import { Dialog, Field, FolderPicker, Input, TextArea, useDraft } from "../ui";
import { ModelField, useBoardFolder } from "./choices";
import { useLaunch } from "./launch";

interface Form {
  task: string;
  folder: string;
  agents: string;
  model: string;
}

export function NewWorkflow({ board }: BoardProps) {
  const [draft, setDraft, forget] = useDraft<Partial<Form>>(`new-workflow.${board}`, {});
  const form: Form = { task: "", agents: "", model: "", folder: useBoardFolder(board), ...draft };
  const change = (part: Partial<Form>) => setDraft((old) => ({ ...old, ...part }));
  const away = useAwayReason();
  const launch = useLaunch();

  async function start() {
    const agents = form.agents ? Number(form.agents) : null;
    await launch.settle(await act("start_workflow", { board, ...form, agents }));
    forget();
  }

  return (
    <Dialog
      title="New workflow"
      description="One background agent writes a workflow for the task, and runs its steps with many subagents."
      size="medium"
      submit={{
        label: "Start workflow",
        run: start,
        disabledReason: away || (!form.task.trim() && "Describe the task first."),
      }}
    >
      <Field label="Task">
        <TextArea rows={4} value={form.task} onValue={(task) => change({ task })} />
      </Field>
      <FolderPicker value={form.folder} onValue={(folder) => change({ folder })} />
      <div className="side-by-side">
        <Field label="Number of agents">
          <Input
            type="number"
            min={1}
            max={MOST_WORKFLOW_AGENTS}
            value={form.agents}
            onValue={(agents) => change({ agents })}
            placeholder="As many as it needs"
          />
        </Field>
        <ModelField value={form.model} onValue={(model) => change({ model })} />
      </div>
    </Dialog>
  );
}
