/** What den shows, and its exchange with Claude. It writes nothing: edits wait here until Claude applies them. */
import { type Fields, Lets } from "@lets/client";
import { Shell } from "@lets/shell";
import { create } from "zustand";
import { askClaude, deliver, prefersStillness } from "../common/window";
import { type Edit, type Entity, effectOf } from "./entity";

const UNDO_STEPS = 20;
const HIGHLIGHT_MS = 4000;
const SECTIONS = "persona traits likes dislikes nicknames memory skills secrets profile".split(" ");
const PENDING_VERSION = 1;
export const QUESTIONS = ["What have you learned about me?", "Is any of this out of date?"];

export interface About {
  section: string;
  id?: string;
  text?: string;
}

interface Den {
  /** The companion as it is on disk, and as it is with the pending edits. */
  stored: Entity | null;
  shown: Entity | null;
  pending: Edit[];
  marks: ReadonlyMap<string, "changed" | "forgotten">;
  undos: Edit[];
  highlights: ReadonlyMap<string, { color: string }>;
  asking: About | null;
  failure: string | null;
}

const lets = Lets.connect({ version: "1.0.0", caps: ["entity", "chat", "components"] });
const pendingKey = `den.pending.${PENDING_VERSION}.${lets.windowId}`;

export const useDen = create<Den>(() => ({
  stored: null,
  shown: null,
  pending: JSON.parse(sessionStorage.getItem(pendingKey) ?? "[]"),
  marks: new Map(),
  undos: [],
  highlights: new Map(),
  asking: null,
  failure: null,
}));
const den = useDen.getState;

export const shell = Shell.mount(lets, {
  media: false,
  context: ({ target }) => ({
    section: (target as Element | null)?.closest("[data-section]")?.getAttribute("data-section"),
  }),
  quickSuggestions: () =>
    QUESTIONS.map((label, index) => ({
      id: `ask-${index}`,
      label,
      run: () => ask(label, { section: "persona" }),
    })),
});

function show(stored: Entity, pending: Edit[]): void {
  let shown = stored;
  const marks = new Map<string, "changed" | "forgotten">();
  for (const edit of pending) {
    const effect = effectOf(shown, edit);
    shown = effect.shown;
    for (const mark of effect.marks) marks.set(mark, edit.type.endsWith("forget") ? "forgotten" : "changed");
  }
  useDen.setState({ stored, shown, pending, marks, failure: stored.problems?.join(" ") ?? null });
  sessionStorage.setItem(pendingKey, JSON.stringify(pending));
}

function send(edit: Edit): void {
  const { stored, pending } = den();
  if (stored) show(stored, [...pending, edit]);
  void deliver(shell, `den.${edit.type}`, edit.data);
}

export function edit(change: Edit): void {
  const { shown, undos } = den();
  const inverse = shown && effectOf(shown, change).inverse;
  if (inverse) useDen.setState({ undos: [...undos, inverse].slice(-UNDO_STEPS) });
  send(change);
}

export function undo(): void {
  const { undos } = den();
  const inverse = undos.at(-1);
  useDen.setState({ undos: undos.slice(0, -1) });
  if (inverse) send(inverse);
}

/** Reads the companion again. Edits in `applied` stop being pending; any made meanwhile stay. */
export async function refresh(applied: Edit[] = []): Promise<void> {
  try {
    const stored = await lets.get<Entity>("/lip/entity");
    show(
      stored,
      den().pending.filter((waiting) => !applied.includes(waiting)),
    );
  } catch (error) {
    useDen.setState({ failure: (error as Error).message });
  }
}

function contents() {
  const pending = den().pending.map(({ type, data }) => ({ type: `den.${type}`, data }));
  return { entity: den().stored, pending: pending.length ? pending : undefined };
}

export const ask = (question: string, about: About) =>
  askClaude(shell, "den.ask", question, { about, entity: den().shown });
export const sendToClaude = () => deliver(shell, "den.export", contents());

function scrollTo(section: unknown, id?: unknown): void {
  if (!SECTIONS.includes(section as string))
    throw new Error(`unknown section: ${section} (use ${SECTIONS.join(", ")})`);
  const card = document.querySelector(`[data-section="${section}"]`);
  const item = card?.querySelector(`[data-item="${CSS.escape(String(id))}"]`);
  (item ?? card)?.scrollIntoView({ block: "center", behavior: prefersStillness() ? "auto" : "smooth" });
}

function highlight({ section, id, color, ttl = HIGHLIGHT_MS }: Fields): void {
  scrollTo(section, id);
  const mark = { color: CSS.supports("color", String(color)) ? String(color) : "var(--lets-accent-3)" };
  useDen.setState({ highlights: new Map(den().highlights).set(`${section}:${id ?? ""}`, mark) });
  const fade = () =>
    useDen.setState({ highlights: new Map([...den().highlights].filter(([, other]) => other !== mark)) });
  if (Number(ttl) > 0) setTimeout(fade, Number(ttl));
}

/** Shows a given state, over the live one where it leaves things out. A resumed den shows what is true today. */
async function load({
  entity,
  merge,
  session,
}: {
  entity?: Partial<Entity>;
  merge?: boolean;
  session?: Fields;
}) {
  await firstRead;
  const { stored, pending } = den();
  if (!stored || session?.resumed) return;
  const base = merge ? stored : { ...stored, skills: [], memory: [] };
  const persona = { ...base.persona, ...entity?.persona };
  show(
    { ...base, ...entity, persona, profile: { ...base.profile, ...entity?.profile } },
    merge ? pending : [],
  );
}

const firstRead = refresh();
lets.on("den.refresh", () => refresh(den().pending));
lets.on("den.load", load);
lets.on("den.highlight", (data) => firstRead.then(() => highlight(data)));
lets.on("den.focus", ({ section }) => firstRead.then(() => scrollTo(section)));
lets.on("den.snapshot", (_data, { id }) =>
  firstRead.then(() => lets.emitNow("den.snapshot", contents(), { re: id })),
);
