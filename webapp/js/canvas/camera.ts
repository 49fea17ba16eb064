/** Moves the viewport by itself: to new cards, to what is selected, and out from under a panel. */
import { useReactFlow } from "@xyflow/react";
import { useCallback, useEffect, useEffectEvent, useRef } from "react";
import { useNavigation } from "../shell";
import type { Viewport } from "../shell/route";
import { contains, overlap, type Size } from "./boxes";
import { frameAll, revealWith, visiblePart } from "./framing";
import { type Places, useWaitingCards } from "./places";

const GLIDE = 180;
const SETTLE = 60;

interface Controls {
  fit(): void;
  zoomBy(factor: number): void;
  /** The user has chosen where to look, so the board is no longer kept in view. */
  takeOver(): void;
}

/** The mounted canvas's controls, for commands. */
export const camera: { current: Controls | null } = { current: null };

/** The boards that were wholly kept in view when the user left them. */
export const leftFitted = new Set<string>();

function glide(): { duration: number; interpolate: "linear" } {
  const still = document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;
  return { duration: still ? 0 : GLIDE, interpolate: "linear" };
}

/** Returns what to call when the user takes hold of the view or lets go of it. */
export function useCamera(board: string, cards: Places, screen: Size, startsFitted: boolean) {
  const flow = useReactFlow();
  const wanted = useNavigation((at) => at.wanted);
  const waiting = useWaitingCards(board);
  /** Until the user moves something, the whole board is kept in view. */
  const fitted = useRef(startsFitted);
  const held = useRef(false);
  /** Where the view is gliding to. */
  const goal = useRef<Viewport>(null);
  const seen = useRef({ cards, screen });

  const current = () => goal.current ?? flow.getViewport();
  const boxes = (ids: readonly string[]) => ids.flatMap((id) => cards.get(id) ?? []);
  function go(viewport: Viewport) {
    const { x, y, zoom } = current();
    if (viewport.x === x && viewport.y === y && viewport.zoom === zoom) return;
    goal.current = viewport;
    flow.setViewport(viewport, glide());
    // A click stops a glide halfway, and it must still arrive.
    setTimeout(() => {
      if (goal.current !== viewport) return;
      goal.current = null;
      flow.setViewport(viewport);
    }, GLIDE + SETTLE);
  }

  const takeOver = useCallback(() => {
    fitted.current = false;
    goal.current = null;
  }, []);
  const fitAll = useEffectEvent(() => go(frameAll([...cards.values()], screen)));
  useEffect(() => {
    camera.current = {
      fit() {
        fitted.current = true;
        fitAll();
      },
      zoomBy(factor) {
        takeOver();
        flow.zoomTo(flow.getZoom() * factor, glide());
      },
      takeOver,
    };
    return () => {
      camera.current = null;
      leftFitted[fitted.current ? "add" : "delete"](board);
    };
  }, [board, flow, takeOver]);

  const cardsChanged = useEffectEvent((now: Places) => {
    const before = seen.current.cards;
    seen.current.cards = now;
    const added = [...now.values()].filter(({ id }) => !before.has(id));
    if (now === before || held.current) return;
    const showing = visiblePart(current(), screen);
    // An undo, or another tab's edit, may leave nothing in sight.
    const lost = ![...now.values()].some((card) => overlap(showing, card));
    if (added.length === 0) return lost ? fitAll() : undefined;
    if (fitted.current || before.size === 0) return fitAll();
    go(
      revealWith(
        added,
        [...now.values()].filter((card) => contains(showing, card)),
        current(),
        screen,
      ),
    );
  });
  useEffect(() => cardsChanged(cards), [cards]);

  const resized = useEffectEvent((now: Size) => {
    const before = seen.current.screen;
    seen.current.screen = now;
    if (now.width === before.width && now.height === before.height) return;
    const { card, pair } = useNavigation.getState();
    const whole = frameAll([...cards.values()], now);
    if (fitted.current && (!(card || pair) || whole.zoom >= current().zoom)) return go(whole);
    const showed = visiblePart(current(), before);
    const kept = boxes([...(card ? [card] : (pair ?? [])), ...(waiting ?? [])]);
    const liked = [...cards.values()].filter((box) => contains(showed, box));
    go(
      revealWith(
        kept.filter((box) => overlap(showed, box)),
        liked,
        current(),
        now,
      ),
    );
  });
  useEffect(() => {
    const timer = setTimeout(() => resized(screen), SETTLE);
    return () => clearTimeout(timer);
  }, [screen]);

  const show = useEffectEvent((ids: readonly string[]) => {
    useNavigation.setState({ wanted: null });
    const showing = visiblePart(current(), screen);
    const urgent = boxes(waiting ?? []).filter((box) => contains(showing, box));
    go(revealWith(boxes(ids), urgent, current(), screen));
  });
  useEffect(() => {
    if (wanted?.every((id) => cards.has(id))) show(wanted);
  }, [wanted, cards]);

  return (holding: boolean) => {
    held.current = holding;
    if (holding) takeOver();
  };
}
