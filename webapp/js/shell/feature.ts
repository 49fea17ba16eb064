/**
 * Everything that a feature may add to the page.
 *
 * A feature is a folder `webapp/js/<name>/` whose `feature.tsx` has a `Feature` as its default export:
 *
 *     import { type Feature, selectCard } from "../shell";
 *     import { Button, deferred, showDialog } from "../ui";
 *
 *     const Big = deferred(() => import("./Big").then((m) => m.Big));
 *     export default {
 *       Toolbar: ({ board }) => <Button onClick={() => showDialog(<Big board={board} />)}>Open</Button>,
 *     } satisfies Feature;
 *
 * `feature.tsx` is in the first paint's bundle, so load anything large with `deferred`. A slot is one
 * component, which may return several things or null. Card and arrow slots are drawn hundreds of times.
 */
import type { LucideIcon } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import type { ArrowView, BoardView, CardView } from "../generated/core";

export interface BoardProps {
  /** The board's id. `useBoard()` gives all of it. */
  board: string;
}

export interface CardProps extends BoardProps {
  card: CardView;
}

export interface CardsProps extends BoardProps {
  cards: CardView[];
}

/** Two cards, with the arrow from `source` to `target` if one is drawn. */
export interface PairProps extends BoardProps {
  source: CardView;
  target: CardView;
  arrow: ArrowView | null;
}

/** An arrow's label. The ends are card ids, and `arrow` is null on a faint one. */
export interface LabelProps extends BoardProps {
  source: string;
  target: string;
  arrow: ArrowView | null;
}

/** Traffic between two cards that no arrow joins. */
export interface FaintArrow {
  source: string;
  target: string;
  count: number;
}

/** Something more to show in a conversation, placed by its time. */
export interface ExtraEntry {
  id: string;
  at: number;
  node: ReactNode;
}

export interface DetailsTab {
  id: string;
  label: string;
  /** Lower comes first. "Chat" is 0, the default 50, and "About" 100. */
  order?: number;
  /** A hook that says whether this card has the tab. */
  useShown?: (props: CardProps) => boolean;
  /** Fills a flex column, and does its own scrolling (class `scroll`). */
  Body: ComponentType<CardProps>;
}

/** A panel at the left of the board, opened with `openPanel(id)`. */
interface SidePanel {
  id: string;
  title: string;
  /** With an icon, the rail at the left gets a button for it. */
  icon?: LucideIcon;
  /** Drawn on that button, such as a count. */
  Badge?: ComponentType<BoardProps>;
  /** Fills a flex column, and does its own scrolling (class `scroll`). */
  Body: ComponentType<BoardProps>;
}

export interface CommandContext {
  board: BoardView;
  /** The card that has focus, else the one whose details are open. */
  card: CardView | null;
  /** The selected cards. */
  cards: CardView[];
}

/** Something to do by its shortcut or from the palette. Those with a shortcut are listed under `?`. */
export interface Command {
  id: string;
  label: string;
  icon?: LucideIcon;
  /** Such as "N", "Shift+N" or "Mod+K". Mod is Ctrl or ⌘. */
  shortcut?: string;
  /** Let the shortcut work in a text box too. */
  whileTyping?: boolean;
  /** It changes something, so a read-only page leaves it out. */
  edits?: boolean;
  when?: (context: CommandContext) => boolean;
  /** A rejection is shown above the board. */
  run: (context: CommandContext) => unknown;
}

export interface Slots {
  /** Mounted always, even with no board. */
  Mounted: object;
  /** `Notice`s between the top bar and the board. With no board open, `board` is "". */
  Banner: BoardProps;
  /** Buttons at the right of the top bar. */
  Toolbar: BoardProps;
  /** Small controls beside the board's name. */
  BoardTools: BoardProps;
  /** `MenuItem`s in the board's menu. */
  BoardMenu: BoardProps;
  /** Drawn in the board's own coordinates. `CARD` is a card's size. */
  CanvasLayer: BoardProps;
  /** `IconButton`s beside the zoom buttons. */
  CanvasTools: BoardProps;
  /** Buttons in the bar that shows while several cards are selected. */
  SelectionActions: CardsProps;

  /** `Badge`s in a card's bottom row, about 130 px in all. */
  CardBadges: CardProps;
  /** One line across a card, such as progress or a failure. It takes the second line of the card's detail. */
  CardFooter: CardProps;
  /** `Satellite`s: small cards that hang from a card. */
  CardSatellites: CardProps;
  /** `MenuItem`s in a card's menu, on the board and in its details. */
  CardMenu: CardProps;
  /** A small `Badge` in an arrow's label. */
  ArrowLabel: LabelProps;

  /** Small buttons in a row under the details' title. */
  DetailsActions: CardProps;
  /** What needs an answer, above the tabs. */
  DetailsTop: CardProps;
  /** Under the tabs: the send box. */
  DetailsBottom: CardProps;
  /** `Section`s at the end of the "About" tab. */
  About: CardProps;

  /** Small buttons in a row under a conversation's title. */
  ConversationActions: PairProps;
  /** `Notice`s above its messages. */
  ConversationTop: PairProps;
  /** Under its messages: the send box. */
  ConversationFooter: PairProps;

  /** `Section`s in the settings dialog. */
  Settings: object;
}

export type Feature = { [Name in keyof Slots]?: ComponentType<Slots[Name]> } & {
  /** Within a slot, lower comes first. The default is 50. */
  order?: number;
  tabs?: DetailsTab[];
  panels?: SidePanel[];
  commands?: Command[];
  /** A hook. Return the same array until it changes. */
  useFaintArrows?: (board: string) => readonly FaintArrow[] | undefined;
  /** A hook. */
  useConversationEntries?: (props: PairProps) => readonly ExtraEntry[] | undefined;
};
