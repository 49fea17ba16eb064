/** What is open and selected, and the functions that change it. Cards are named by their ids. */
import { create } from "zustand";
import { linkId } from "../canvas/links";
import { formatRoute, parseRoute, type Route } from "./route";

type Pair = readonly [source: string, target: string];

interface Navigation extends Route {
  /** The selected cards. */
  picked: readonly string[];
  /** The message to show in the open details or conversation. Each request is a new object. */
  anchor: { id: string } | null;
  /** Cards that the canvas has yet to bring into view. */
  wanted: readonly string[] | null;
  lit: Pair | null;
}

function arriveAt(route: Route): Navigation {
  return { ...route, picked: route.card ? [route.card] : [], anchor: null, wanted: null, lit: null };
}

/** `useNavigation((at) => at.card)` in a component, `useNavigation.getState()` elsewhere. */
export const useNavigation = create<Navigation>(() => arriveAt(parseRoute("")));
const set = useNavigation.setState;

/** Keep the fragment and the state in step. Each board gets an entry in the browser's history. */
export function followFragment(): void {
  const read = () => set(arriveAt(parseRoute(location.hash)));
  read();
  addEventListener("hashchange", read);
  useNavigation.subscribe((now, before) => {
    const fragment = formatRoute(now);
    if (fragment === formatRoute(parseRoute(location.hash))) return;
    const moved = before.board !== null && before.folder === null && now.board !== before.board;
    history[moved ? "pushState" : "replaceState"](null, "", fragment);
  });
}

export function switchBoard(board: string | null): void {
  const { board: current, panel, list } = useNavigation.getState();
  if (board !== current) set(arriveAt({ ...parseRoute(""), board, panel, list }));
}

interface Destination {
  /** Switch to this board first. */
  board?: string;
  /** The id of a message to scroll to. */
  anchor?: string;
}

function open(change: Partial<Navigation>, { board, anchor }: Destination): void {
  if (board) switchBoard(board);
  set({
    card: null,
    pair: null,
    picked: [],
    anchor: anchor === undefined ? null : { id: anchor },
    ...change,
  });
}

/** Open a card's details, and bring it into view. */
export function selectCard(card: string, { tab, ...destination }: Destination & { tab?: string } = {}): void {
  open({ card, picked: [card], wanted: [card], ...(tab && { tab }) }, destination);
}

/** Open the conversation of two cards, whether or not an arrow joins them. */
export function selectPair(source: string, target: string, destination: Destination = {}): void {
  open({ pair: [source, target], wanted: [source, target] }, destination);
}

/** Select cards without opening any. */
export function pickCards(picked: readonly string[]): void {
  open({ picked }, {});
}

export function togglePicked(card: string): void {
  const { picked } = useNavigation.getState();
  pickCards(picked.includes(card) ? picked.filter((id) => id !== card) : [...picked, card]);
}

export function clearSelection(): void {
  pickCards([]);
}

/** Pan, and zoom out if need be, until these cards show. It waits for cards that are not there yet. */
export function bringIntoView(cards: readonly string[]): void {
  set({ wanted: cards });
}

/** Keep the arrow between two cards lit, until called with null. */
export function lightArrow(pair: Pair | null): void {
  set({ lit: pair });
}

/** Flash the arrow between two cards once, as a message passes. */
export function pulseArrow(source: string, target: string): void {
  if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const line = document.querySelector(`[data-link="${CSS.escape(linkId(source, target))}"]`);
  line?.animate({ color: ["var(--accent)"], strokeWidth: [4], offset: [0.15] }, 900);
}

export function openPanel(panel: string | null): void {
  set({ panel });
}

export function togglePanel(panel: string): void {
  set((at) => ({ panel: at.panel === panel ? null : panel }));
}
