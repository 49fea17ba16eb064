/** What the companion has noticed by itself: the secrets found, and how the person moves. */
import { Lock, Sparkles } from "lucide-react";
import type { Entity } from "../entity";
import { shell } from "../state";
import { Empty, Section, useMarks } from "./parts";

const RIDDLES: Record<string, string> = {
  spin: "Knock twice",
  dance: "Spell out who it is",
  disco: "An old cheat code",
  dizzy: "Round and round",
  nightcap: "In the small hours",
  boop: "Keep poking",
  wheee: "Take it for a ride",
};
const REGIONS = { tl: "top left", tr: "top right", bl: "bottom left", br: "bottom right", c: "centre" };

function perform(secret: string): void {
  shell.entity.show();
  shell.entity.react(secret, { force: true });
}

export function SecretsCard({ all, found }: { all: string[]; found: string[] }) {
  const mark = useMarks("secrets");
  return (
    <Section name="secrets" note={`${found.length} of ${all.length} found`}>
      <ul className="secrets">
        {all.map((secret) => (
          <li key={secret} {...mark(secret)}>
            {found.includes(secret) ? (
              <button
                type="button"
                className="lets-btn lets-btn-sm"
                title="Show me"
                onClick={() => perform(secret)}
              >
                <Sparkles /> {secret}
              </button>
            ) : (
              <span>
                <Lock /> {RIDDLES[secret] ?? "Not found yet"}
              </span>
            )}
          </li>
        ))}
      </ul>
      <Empty>Right-click to call the companion, then try something.</Empty>
    </Section>
  );
}

export function ProfileCard({ profile }: Pick<Entity, "profile">) {
  const mark = useMarks("profile");
  const figures = [
    ["pace", "pointer px/s"],
    ["clickRate", "clicks a minute"],
    ["dwell", "ms a pause"],
    ["summons", "times called"],
    ["picks", "suggestions taken"],
    ["dismisses", "times hidden"],
  ] as const;
  return (
    <Section name="profile" note="how you move, to match your pace">
      <div className="profile">
        <ul>
          {figures.map(([key, unit]) => (
            <li key={key} {...mark(key)}>
              <strong>{Math.round(profile[key] ?? 0)}</strong>
              <small>{unit}</small>
            </li>
          ))}
        </ul>
        <figure>
          <div className="regions">
            {Object.entries(REGIONS).map(([region, name]) => {
              const share = Math.round((profile.regions?.[region] ?? 0) * 100);
              const background = `color-mix(in srgb, var(--lets-accent) ${share * 0.6}%, var(--lets-bg-3))`;
              return (
                <span key={region} title={name} style={{ background }}>
                  {share}%
                </span>
              );
            })}
          </div>
          <figcaption>
            <small>where you point</small>
          </figcaption>
        </figure>
      </div>
    </Section>
  );
}
