/** A card's menu. The board has one, which opens wherever it is asked for. */
import { ArrowRight, Pencil, RotateCcw, Trash2 } from "lucide-react";
import { create } from "zustand";
import { startConnecting } from "../arrows/connecting";
import type { Point } from "../canvas/boxes";
import { act } from "../link";
import { attempt, type CardProps, useCard } from "../shell";
import { focusCard } from "../shell/focus";
import { Slot } from "../shell/Slot";
import { deferred, Menu, MenuItem, MenuSeparator, showDialog } from "../ui";
import { startRenaming } from "./CardTitle";

const RemoveDialog = deferred(() => import("./RemoveDialog").then((m) => m.RemoveDialog));
const useOpenMenu = create<{ open: (Point & { card: string }) | null }>(() => ({ open: null }));

export function openCardMenu(card: string, at: Point): void {
  useOpenMenu.setState({ open: { card, ...at } });
}

export function askToRemove(props: CardProps): void {
  showDialog(<RemoveDialog {...props} />);
}

export function CardMenuHost({ board }: { board: string }) {
  const { open } = useOpenMenu();
  const card = useCard(board, open?.card ?? "");
  if (!open || !card) return null;
  const anchor = (
    <button
      type="button"
      className="menu-anchor"
      tabIndex={-1}
      aria-label={card.title}
      style={{ left: open.x, top: open.y }}
    />
  );
  function close() {
    useOpenMenu.setState({ open: null });
    setTimeout(() => open && document.activeElement === document.body && focusCard(open.card));
  }
  return (
    <Menu key={`${open.x} ${open.y}`} trigger={anchor} onClose={close}>
      <CardMenuItems board={board} card={card} />
    </Menu>
  );
}

export function CardMenuItems({ board, card }: CardProps) {
  const { id } = card;
  return (
    <>
      <MenuItem icon={ArrowRight} shortcut="C" onSelect={() => startConnecting([id])}>
        Connect to…
      </MenuItem>
      <MenuItem icon={Pencil} shortcut="F2" onSelect={() => startRenaming(id)}>
        Rename on this board
      </MenuItem>
      {card.renamed && (
        <MenuItem
          icon={RotateCcw}
          hint={card.chat.title}
          onSelect={() => attempt(act("rename_card", { board, card: id, title: null }), id)}
        >
          Use the chat’s own title
        </MenuItem>
      )}
      <MenuSeparator />
      <Slot name="CardMenu" props={{ board, card }} />
      <MenuSeparator />
      <MenuItem icon={Trash2} shortcut="Delete" onSelect={() => askToRemove({ board, card })}>
        Remove from the board…
      </MenuItem>
    </>
  );
}
