/** What the companion has learned: likes, dislikes, nicknames, memory and skills. */
import { ThumbsDown, ThumbsUp } from "lucide-react";
import { Tool } from "../../common/TopBar";
import type { Entity, Skill } from "../entity";
import { edit, useDen } from "../state";
import { AddForm, AskAbout, counted, dateOf, Empty, Forget, ForgetForGood, Section, useMarks } from "./parts";

export function TasteCard({ taste, items }: { taste: "like" | "dislike"; items: string[] }) {
  const mark = useMarks(`${taste}s`);
  function add([text = ""]: string[]): void {
    const known = items.includes(text) && useDen.getState().marks.get(`${taste}s:${text}`) !== "forgotten";
    if (!known) edit({ type: `${taste}.add`, data: { text } });
  }
  return (
    <Section name={`${taste}s`}>
      {items.length === 0 && (
        <Empty>{taste === "like" ? "What should it do more of?" : "What should it avoid?"}</Empty>
      )}
      <ul className="chips">
        {items.map((text) => (
          <li key={text} {...mark(text)}>
            {text}
            <Forget what={text} onForget={() => edit({ type: `${taste}.forget`, data: { text } })} />
          </li>
        ))}
      </ul>
      <AddForm fields={[`Something you ${taste}`]} label={`Add ${taste}`} onAdd={add} />
    </Section>
  );
}

export function NicknamesCard({ nicknames }: { nicknames: Record<string, string> }) {
  const mark = useMarks("nicknames");
  const entries = Object.entries(nicknames);
  return (
    <Section name="nicknames">
      {entries.length === 0 && <Empty>Your own words for things, so that it knows what you mean.</Empty>}
      <ul className="chips">
        {entries.map(([key, value]) => (
          <li key={key} {...mark(key)}>
            <span>
              {key} <span className="lets-dim">→ {value}</span>
            </span>
            <Forget what={key} onForget={() => edit({ type: "nickname.forget", data: { key } })} />
          </li>
        ))}
      </ul>
      <AddForm
        fields={["Word", "Meaning"]}
        label="Add nickname"
        onAdd={([key = "", value = ""]) => edit({ type: "nickname.set", data: { key, value } })}
      />
    </Section>
  );
}

export function MemoryCard({ memory }: Pick<Entity, "memory">) {
  const mark = useMarks("memory");
  return (
    <Section name="memory" note={memory.length ? "newest first" : undefined}>
      {memory.length === 0 && <Empty>Nothing yet. Tell Claude “remember that…” in any window.</Empty>}
      <ul className="rows">
        {memory.toReversed().map(({ ts, kind, text }) => (
          <li key={ts} {...mark(ts)}>
            <div>
              {text}
              <small>
                {kind} · {dateOf(ts)}
              </small>
            </div>
            <AskAbout about={{ section: "memory", id: String(ts), text }} />
            <ForgetForGood what={text} onForget={() => edit({ type: "memory.forget", data: { ts, text } })} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function SkillsCard({ skills }: { skills: Skill[] }) {
  const mark = useMarks("skills");
  return (
    <Section name="skills">
      {skills.length === 0 && (
        <Empty>None yet. Show Claude how you like something done, and ask it to keep that as a skill.</Empty>
      )}
      <ul className="rows">
        {skills.map(({ name, title = name, body, triggers = [], confidence, uses = 0 }) => (
          <li key={name} {...mark(name)}>
            <details>
              <summary>
                {title}
                <small>
                  {Math.round(confidence * 100)}% sure · {counted(uses, "use")}
                </small>
              </summary>
              {triggers.length > 0 && <small>When: {triggers.join(", ")}</small>}
              <p>{body}</p>
            </details>
            <Tool
              icon={ThumbsUp}
              label={`${title} works`}
              onClick={() => edit({ type: "skill.rate", data: { name, ok: true } })}
            />
            <Tool
              icon={ThumbsDown}
              label={`${title} does not work`}
              onClick={() => edit({ type: "skill.rate", data: { name, ok: false } })}
            />
            <ForgetForGood what={title} onForget={() => edit({ type: "skill.forget", data: { name } })} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
