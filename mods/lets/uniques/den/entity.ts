/** The companion's state, and the table of edits to it: how each shows, where it is marked, and its inverse. */

export interface Look {
  name: string;
  tagline: string;
  color: string;
  traits: Record<string, number>;
}

export interface Persona extends Look {
  mood: string;
  born: number | null;
  sessions: number;
  likes: string[];
  dislikes: string[];
  nicknames: Record<string, string>;
}

export interface Skill {
  name: string;
  title?: string;
  body?: string;
  triggers?: string[];
  confidence: number;
  uses?: number;
}

export interface Entity {
  persona: Persona;
  profile: Partial<Record<"pace" | "clickRate" | "dwell" | "summons" | "picks" | "dismisses", number>> & {
    regions?: Record<string, number>;
    secrets?: string[];
    lastSeen?: number | null;
  };
  skills: Skill[];
  memory: { ts: number; kind: string; text: string }[];
  secretsAll: string[];
  defaults: Look;
  /** What could not be read from its files, and so shows as the default. */
  problems?: string[];
}

export type Edit =
  | { type: "persona.set"; data: Partial<Look> }
  | { type: "persona.reset"; data: Record<string, never> }
  | { type: `${"like" | "dislike"}.${"add" | "forget"}`; data: { text: string } }
  | { type: "nickname.set"; data: { key: string; value: string } }
  | { type: "nickname.forget"; data: { key: string } }
  | { type: "memory.forget"; data: { ts: number; text: string } }
  | { type: "skill.forget"; data: { name: string } }
  | { type: "skill.rate"; data: { name: string; ok: boolean; restore?: number } };

export interface Effect {
  /** The state as it is shown while the edit waits. What is being forgotten stays, struck out. */
  shown: Entity;
  /** The items that it touches, as `section:id`. */
  marks: string[];
  inverse?: Edit;
}

function restyle(entity: Entity, { traits, ...fields }: Partial<Look>): Effect {
  const { persona } = entity;
  const former = (from: object, changed: object) =>
    Object.fromEntries(Object.entries(from).filter(([key]) => key in changed));
  return {
    shown: { ...entity, persona: { ...persona, ...fields, traits: { ...persona.traits, ...traits } } },
    marks: [
      ...Object.keys(fields).map((key) => `persona:${key}`),
      ...Object.keys(traits ?? {}).map((key) => `traits:${key}`),
    ],
    inverse: {
      type: "persona.set",
      data: { ...former(persona, fields), ...(traits && { traits: former(persona.traits, traits) }) },
    },
  };
}

export function effectOf(entity: Entity, { type, data }: Edit): Effect {
  const { persona } = entity;
  const withPersona = (fields: Partial<Persona>) => ({ ...entity, persona: { ...persona, ...fields } });
  switch (type) {
    case "persona.set":
      return restyle(entity, data);
    case "persona.reset":
      return restyle(entity, entity.defaults);
    case "like.add":
    case "like.forget":
    case "dislike.add":
    case "dislike.forget": {
      const taste = type.startsWith("like") ? "like" : "dislike";
      const list = `${taste}s` as const;
      return {
        shown: withPersona({ [list]: [...new Set([...persona[list], data.text])] }),
        marks: [`${list}:${data.text}`],
        inverse: { type: `${taste}.${type.endsWith("add") ? "forget" : "add"}`, data },
      };
    }
    case "nickname.set":
    case "nickname.forget": {
      const { key } = data;
      const value = Object.hasOwn(persona.nicknames, key) ? persona.nicknames[key] : undefined;
      return {
        shown:
          "value" in data ? withPersona({ nicknames: { ...persona.nicknames, [key]: data.value } }) : entity,
        marks: [`nicknames:${key}`],
        inverse:
          value === undefined
            ? { type: "nickname.forget", data: { key } }
            : { type: "nickname.set", data: { key, value } },
      };
    }
    case "memory.forget":
      return { shown: entity, marks: [`memory:${data.ts}`] };
    case "skill.forget":
      return { shown: entity, marks: [`skills:${data.name}`] };
    case "skill.rate": {
      const restore = entity.skills.find((skill) => skill.name === data.name)?.confidence ?? 0;
      const confidence =
        data.restore ?? Number(Math.min(Math.max(restore + (data.ok ? 0.05 : -0.15), 0), 1).toFixed(3));
      const skills = entity.skills.map((skill) =>
        skill.name === data.name ? { ...skill, confidence } : skill,
      );
      return {
        shown: { ...entity, skills },
        marks: [`skills:${data.name}`],
        inverse: { type, data: { name: data.name, ok: !data.ok, restore } },
      };
    }
  }
}
