/** Who the companion is: persona and traits. */
import { type ComponentProps, type CSSProperties, useEffect, useRef, useState } from "react";
import { createSprite } from "../../../web/shell/companion/sprite";
import type { Look, Persona } from "../entity";
import { edit } from "../state";
import { counted, dateOf, Section, useMarks } from "./parts";

const COLORS = {
  Violet: "#a66bff",
  Pink: "#ff6bd6",
  Coral: "#ff8266",
  Gold: "#f5b93f",
  Mint: "#3fd495",
  Sky: "#4fb4ff",
};
const TRAIT_ENDS: Record<string, [string, string]> = {
  speed: ["ambles", "darts"],
  distance: ["close", "far"],
  chatty: ["quiet", "talkative"],
  playful: ["serious", "silly"],
  formality: ["casual", "formal"],
  curiosity: ["content", "nosy"],
};

const set = (data: Partial<Look>) => edit({ type: "persona.set", data });

/** An input that reports once the person has let go, left it or pressed Enter: the DOM's own `change`. */
function Settled({ value, onSettle, ...rest }: ComponentProps<"input"> & { onSettle(value: string): void }) {
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string>();
  useEffect(() => {
    const element = input.current as HTMLInputElement;
    element.onchange = () => {
      if (element.value !== String(value)) onSettle(element.value);
      setDraft(undefined);
    };
  });
  return (
    <input
      ref={input}
      value={draft ?? value}
      onChange={() => {}}
      onInput={(event) => setDraft(event.currentTarget.value)}
      {...rest}
    />
  );
}

function Portrait({ color, mood }: Persona) {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => frame.current?.replaceChildren(createSprite()), []);
  return (
    <div
      ref={frame}
      className="portrait"
      data-mood={mood}
      style={{ "--lets-entity": color } as CSSProperties}
    />
  );
}

export function PersonaCard({ persona }: { persona: Persona }) {
  const mark = useMarks("persona");
  const age = persona.born ? `since ${dateOf(persona.born)} · ` : "";
  return (
    <Section name="persona" note={age + counted(persona.sessions, "chat")}>
      <div className="persona">
        <Portrait {...persona} />
        <div>
          <Settled
            className="name"
            aria-label="Name"
            maxLength={24}
            value={persona.name}
            onSettle={(name) => name.trim() && set({ name: name.trim() })}
            {...mark("name")}
          />
          <Settled
            aria-label="Tagline"
            placeholder="Add a tagline"
            maxLength={120}
            value={persona.tagline}
            onSettle={(tagline) => set({ tagline: tagline.trim() })}
            {...mark("tagline")}
          />
          <div className="colors" {...mark("color")}>
            {Object.entries(COLORS).map(([name, color]) => (
              <button
                key={name}
                type="button"
                aria-label={name}
                title={name}
                aria-pressed={persona.color === color}
                style={{ color }}
                onClick={() => set({ color })}
              />
            ))}
            <Settled
              type="color"
              aria-label="Another colour"
              title="Another colour"
              value={persona.color}
              onSettle={(color) => set({ color })}
            />
          </div>
        </div>
      </div>
      <button
        type="button"
        className="lets-btn lets-btn-ghost lets-btn-sm reset"
        onClick={() => edit({ type: "persona.reset", data: {} })}
      >
        Reset name, look and traits
      </button>
    </Section>
  );
}

export function TraitsCard({ traits }: { traits: Persona["traits"] }) {
  const mark = useMarks("traits");
  return (
    <Section name="traits">
      {Object.entries(traits).map(([trait, value]) => (
        <div key={trait} className="trait" {...mark(trait)}>
          <span>{trait}</span>
          <small>{TRAIT_ENDS[trait]?.[0]}</small>
          <Settled
            type="range"
            className="lets-range"
            aria-label={trait}
            min={0}
            max={1}
            step={0.05}
            value={value}
            onSettle={(level) => set({ traits: { [trait]: Number(level) } })}
          />
          <small>{TRAIT_ENDS[trait]?.[1]}</small>
        </div>
      ))}
    </Section>
  );
}
