import { Plus, Save, Trash2, X } from "lucide-react";
import { useState } from "react";
import { EffortField, ModeField, ModelField, useBoardFolder } from "../agents/choices";
import { type MemberSpec, MOST_MEMBERS, type TeamSpec } from "../generated/core";
import { act, useTopic } from "../link";
import { type BoardProps, useAwayReason } from "../shell";
import {
  Button,
  Dialog,
  Field,
  FolderPicker,
  IconButton,
  Input,
  Problem,
  plural,
  Select,
  TextArea,
  useAction,
  useDraft,
} from "../ui";

const MEMBER = { role: "", prompt: "", model: "", effort: null, after: [] } satisfies MemberSpec;
const BLANK = {
  name: "",
  goal: "",
  members: [MEMBER, MEMBER],
  model: "",
  effort: null,
  mode: null,
  worktrees: false,
  briefing: "",
} satisfies Omit<TeamSpec, "folder">;

const SHARED = "They see each other’s edits at once, and can overwrite them.";
const WORKTREES =
  "Each gets a copy of the git repository on its own branch, and may commit and push it unasked.";

interface NewTeamProps extends BoardProps {
  filled?: Partial<TeamSpec>;
  draftKey: string;
}

export function NewTeam({ board, filled, draftKey }: NewTeamProps) {
  const [draft, setDraft, forget] = useDraft<Partial<TeamSpec>>(draftKey, {});
  const team = { ...BLANK, folder: useBoardFolder(board), ...filled, ...draft };
  const change = (part: Partial<TeamSpec>) => setDraft((old) => ({ ...old, ...part }));
  const members: MemberSpec[] = team.members;
  const away = useAwayReason();
  const unnamed = members.findIndex(({ role }) => !role.trim());
  const incomplete =
    (!team.goal.trim() && "Say what the team is to do.") ||
    (unnamed >= 0 && `Agent ${unnamed + 1} needs a role.`);

  function remove(gone: number) {
    const renumber = (after: number[] = []) =>
      after.filter((at) => at !== gone).map((at) => (at > gone ? at - 1 : at));
    change({
      members: members.filter((_, at) => at !== gone).map((one) => ({ ...one, after: renumber(one.after) })),
    });
  }

  return (
    <Dialog
      title="New team"
      description="The agents start side by side and wait. A master then gives each its part and gathers the results."
      size="large"
      footer={<Templates team={team} onLoad={(template) => change({ ...template, folder: team.folder })} />}
      submit={{
        label: `Start master and ${plural(members.length, "agent")}`,
        run: () => act("start_team", { board, team }).then(forget),
        disabledReason: away || incomplete,
      }}
    >
      <Field label="Goal">
        <TextArea
          rows={2}
          value={team.goal}
          onValue={(goal) => change({ goal })}
          placeholder="What is the team to do?"
        />
      </Field>
      <div className="side-by-side">
        <Field label="Team name">
          <Input value={team.name} onValue={(name) => change({ name })} placeholder="Optional" />
        </Field>
        <ModelField label="Master’s model" value={team.model} onValue={(model) => change({ model })} />
        <EffortField label="Master’s effort" value={team.effort} onValue={(effort) => change({ effort })} />
      </div>
      {(filled?.briefing || team.briefing) && (
        <Field label="For the master">
          <TextArea value={team.briefing} onValue={(briefing) => change({ briefing })} />
        </Field>
      )}
      {members.map((member, at) => (
        <Member
          // biome-ignore lint/suspicious/noArrayIndexKey: a member is known by its position
          key={at}
          number={at + 1}
          member={member}
          after={(member.after ?? []).map((other) => members[other]?.role || `Agent ${other + 1}`)}
          onChange={(part) =>
            change({ members: members.map((one, i) => (i === at ? { ...one, ...part } : one)) })
          }
          onRemove={members.length > 1 ? () => remove(at) : undefined}
        />
      ))}
      <div>
        <Button
          icon={Plus}
          disabledReason={members.length >= MOST_MEMBERS && `A team has ${MOST_MEMBERS} agents at most.`}
          onClick={() => change({ members: [...members, MEMBER] })}
        >
          Add an agent
        </Button>
      </div>
      <FolderPicker value={team.folder} onValue={(folder) => change({ folder })} />
      <div className="side-by-side">
        <Field label="The agents work in" hint={team.worktrees ? WORKTREES : SHARED}>
          <Select
            value={team.worktrees ? "worktrees" : "shared"}
            onValue={(place) => change({ worktrees: place === "worktrees" })}
          >
            <option value="shared">One shared folder</option>
            <option value="worktrees">A worktree each</option>
          </Select>
        </Field>
        <ModeField value={team.mode} onValue={(mode) => change({ mode })} />
      </div>
    </Dialog>
  );
}

interface MemberProps {
  number: number;
  member: MemberSpec;
  after: string[];
  onChange: (part: Partial<MemberSpec>) => void;
  onRemove?: () => void;
}

function Member({ number, member, after, onChange, onRemove }: MemberProps) {
  return (
    <fieldset className="team-member" aria-label={`Agent ${number}`}>
      <Field label="Role">
        <Input value={member.role} onValue={(role) => onChange({ role })} placeholder={`Agent ${number}`} />
      </Field>
      <Field label="Prompt" hint={after.length > 0 && `After ${after.join(", ")}`}>
        <TextArea
          rows={1}
          value={member.prompt}
          onValue={(prompt) => onChange({ prompt })}
          placeholder="Its part"
        />
      </Field>
      <ModelField value={member.model ?? ""} onValue={(model) => onChange({ model })} />
      <EffortField value={member.effort ?? null} onValue={(effort) => onChange({ effort })} />
      <IconButton
        icon={X}
        label={`Remove agent ${number}`}
        disabledReason={!onRemove && "A team needs an agent."}
        onClick={onRemove}
      />
    </fieldset>
  );
}

function Templates({ team, onLoad }: { team: TeamSpec; onLoad: (template: TeamSpec) => void }) {
  const templates = useTopic("team_templates", {}) ?? [];
  const [chosen, setChosen] = useState("");
  const name = team.name.trim();
  const current = templates.find((template) => template.name === chosen);
  const action = useAction((work: () => unknown) => work());

  function load(name: string) {
    const template = templates.find((one) => one.name === name);
    setChosen(name);
    if (template) onLoad(template);
  }

  return (
    <>
      {templates.length > 0 && (
        <Select className="team-templates" aria-label="Template" value={current ? chosen : ""} onValue={load}>
          <option value="">Use a template…</option>
          {templates.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </Select>
      )}
      {current && (
        <IconButton
          icon={Trash2}
          label="Delete this template"
          onClick={() => action.run(() => act("delete_team_template", { name: chosen }))}
        />
      )}
      <Button
        variant="ghost"
        icon={Save}
        disabledReason={!name && "Give the team a name first."}
        onClick={() => action.run(() => act("save_team_template", { team }).then(() => setChosen(name)))}
      >
        {templates.some((template) => template.name === name) ? "Replace template" : "Save as template"}
      </Button>
      <Problem>{action.problem}</Problem>
    </>
  );
}
