/** The companion's moods, its short reactions, and its drift into sleep. */
import { asNumber, clamp, timer } from "../dom";
import type { Stage } from "../stage";

export const MOODS = "idle happy curious thinking busy proud sleepy alert".split(" ");
export const REACTIONS = `dizzy whoa startled gasp oops wink cheer blush boop yawn peek nod shake-no wave spin
  dance disco sparkle nightcap wheee`.split(/\s+/);

const LONG_REACTIONS = ["dizzy", "dance", "disco", "nightcap"];
const COOLDOWN_MS = 2500;
const BOB_AFTER_MS = 2500;
const DOZE_AFTER_MS = 45_000;

export function createExpression({ signal }: Stage, layer: HTMLElement, onSleepy: () => void) {
  const reacting = timer(signal);
  const resting = timer(signal);
  const lastPlayed = new Map<string, number>();
  let lasting = "idle";
  let passing: string | undefined;
  let dozing = false;

  function draw(): void {
    const mood = passing ?? (dozing && lasting !== "thinking" && lasting !== "busy" ? "sleepy" : lasting);
    if (layer.dataset.mood === mood) return;
    layer.dataset.mood = mood;
    if (mood === "sleepy") onSleepy();
  }

  function doze(): void {
    dozing = true;
    layer.removeAttribute("data-bob");
    draw();
  }

  function wake(): void {
    dozing = false;
    layer.removeAttribute("data-bob");
    draw();
    resting.start(BOB_AFTER_MS, () => {
      layer.setAttribute("data-bob", "");
      resting.start(DOZE_AFTER_MS - BOB_AFTER_MS, doze);
    });
  }

  for (const type of ["pointermove", "keydown"]) addEventListener(type, wake, { signal, capture: true });
  wake();

  return {
    /** Sets the lasting mood. False if there is no such mood. */
    mood(mood: string): boolean {
      if (!MOODS.includes(mood)) return false;
      lasting = mood;
      passing = undefined;
      wake();
      return true;
    },
    /** Shows a mood over the lasting one, until called with none. */
    pass(mood?: string): void {
      passing = mood && MOODS.includes(mood) ? mood : undefined;
      wake();
    },
    /** Plays a reaction. False if there is no such reaction, or it has only just played. */
    react(name: string, options?: { ms?: number; force?: boolean }): boolean {
      const cooling = performance.now() - (lastPlayed.get(name) ?? -COOLDOWN_MS) < COOLDOWN_MS;
      if (!REACTIONS.includes(name) || (cooling && !options?.force)) return false;
      lastPlayed.set(name, performance.now());
      layer.dataset.react = name;
      const ms = asNumber(options?.ms, LONG_REACTIONS.includes(name) ? 3000 : 1200);
      reacting.start(clamp(ms, 100, 30_000), () => delete layer.dataset.react);
      return true;
    },
  };
}
