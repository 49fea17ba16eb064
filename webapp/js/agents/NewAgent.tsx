import type { NewAgent as Form } from "../generated/core";
import { act, useTopic } from "../link";
import { type BoardProps, useAwayReason } from "../shell";
import { AttachButton, ImageTray, storeImages, useImages } from "../talking/images";
import {
  Checkbox,
  Dialog,
  Field,
  FolderPicker,
  Input,
  Select,
  ShellCommand,
  TextArea,
  useDraft,
} from "../ui";
import { EffortField, ModeField, ModelField, useBoardFolder } from "./choices";
import { useLaunch } from "./launch";

const BLANK: Omit<Form, "folder"> = {
  prompt: "",
  name: "",
  model: "",
  effort: null,
  mode: null,
  ultracode: false,
  place: "background",
};

export function NewAgent({ board }: BoardProps) {
  const [draft, setDraft, forget] = useDraft<Partial<Form>>(`new-agent.${board}`, {});
  const form: Form = { ...BLANK, folder: useBoardFolder(board), ...draft };
  const change = (part: Partial<Form>) => setDraft((old) => ({ ...old, ...part }));
  const images = useImages(`new-agent.${board}`);
  const editor = useTopic("preferred_editor", {})?.label ?? "the editor";
  const away = useAwayReason();
  const launch = useLaunch();
  const inEditor = form.place === "editor";

  async function start() {
    const attached = await images.settled();
    const typed = { folder: form.folder };
    const paths = attached.length ? await storeImages(attached, (await act("browse", typed)).folder) : [];
    await launch.settle(await act("start_agent", { board, agent: form, images: paths }));
    images.set(() => []);
    forget();
  }

  return (
    <Dialog
      title="New agent"
      size="medium"
      submit={{
        label: inEditor ? `Open in ${editor}` : "Start agent",
        run: start,
        disabledReason: away || (!form.prompt.trim() && "Write a prompt first."),
      }}
    >
      <div className="stack tight prompt-box" {...images.target}>
        <Field label="Prompt">
          <TextArea
            rows={5}
            value={form.prompt}
            onValue={(prompt) => change({ prompt })}
            placeholder="What should it do? Paste or drop images here."
          />
        </Field>
        <AttachButton images={images} />
        <ImageTray images={images} />
      </div>
      <FolderPicker value={form.folder} onValue={(folder) => change({ folder })} />
      <div className="side-by-side">
        <Field label="Name">
          <Input value={form.name} onValue={(name) => change({ name })} placeholder="Optional" />
        </Field>
        <ModelField value={form.model} onValue={(model) => change({ model })} />
        <EffortField value={form.effort} onValue={(effort) => change({ effort })} />
      </div>
      <div className="side-by-side">
        <Field
          label="Runs"
          hint={
            inEditor
              ? "The prompt is filled in for you to send there, in the editor’s own permission mode. Name, model and effort need the board’s mod installed."
              : "It goes on after you close this page."
          }
        >
          <Select value={form.place} onValue={(place) => change({ place: place as Form["place"] })}>
            <option value="background">In the background</option>
            <option value="terminal">In the background, with a terminal</option>
            <option value="editor">As a chat in {editor}</option>
          </Select>
        </Field>
        {!inEditor && <ModeField value={form.mode} onValue={(mode) => change({ mode })} />}
      </div>
      <Checkbox
        label="Ultracode"
        hint="It splits every task across many subagents, which spends many more tokens."
        checked={form.ultracode}
        onValue={(ultracode) => change({ ultracode })}
      />
      <ShellCommand text={launch.command} />
    </Dialog>
  );
}
