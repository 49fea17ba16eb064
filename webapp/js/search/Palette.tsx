/** The search dialog. What the page already knows shows at once; the core's finds stream in below it. */
import { Command } from "cmdk";
import { ArchiveRestore, ChevronRight, LayoutDashboard, Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useState } from "react";
import type { Coverage, Hit } from "../generated/core";
import { act, useLink, useTopic } from "../link";
import { attempt, selectCard, switchBoard, useBoard, useCommands } from "../shell";
import { closeDialog, fold, Keys, StateDot, Time, useFocusReturn } from "../ui";
import "./search.css";

const FIRST_HITS = 20;
const MOST_CARDS = 8;

interface Item {
  id: string;
  run: () => unknown;
  node: ReactNode;
  /** Choosing it leaves the dialog open. */
  stays?: boolean;
}

export function Palette() {
  const board = useBoard();
  const away = useLink().state === "away";
  // As they were when it opened, while a card still had the focus.
  const [commands] = useState(useCommands());
  const returnFocus = useFocusReturn();
  const [{ query, limit, chosen }, setState] = useState({ query: "", limit: FIRST_HITS, chosen: "" });
  const on = board ? { board: board.id } : null;
  const typed = query.trim() !== "";
  const boards = useTopic("overview", {})?.boards ?? [];
  const coverage = useTopic("search_coverage", on);
  const found = useTopic("search_messages", on && typed ? { ...on, query, limit } : null, {
    keepPrevious: true,
  });
  const ended = useTopic("ended_chats", on && { ...on, query }, { keepPrevious: true });
  if (!board) return null;

  const words = fold(query).replaceAll('"', "").split(/\s+/);
  const matches = (...texts: (string | null)[]) => {
    const text = fold(texts.join(" "));
    return words.every((word) => text.includes(word));
  };

  const cards = Object.values(board.cards)
    .filter(({ title, chat }) => matches(title, chat.name && `@${chat.name}`, chat.branch))
    .slice(0, MOST_CARDS)
    .map(({ id, title, chat }) => ({
      id: `card ${id}`,
      run: () => selectCard(id),
      node: (
        <Line icon={<StateDot state={chat.state} bare />} text={title} aside={chat.name && `@${chat.name}`} />
      ),
    }));
  const actions = commands
    .filter(({ id, label }) => !["search", "back-out"].includes(id) && matches(label))
    .map(({ id, label, icon: Icon = ChevronRight, shortcut, run }) => ({
      id: `action ${id}`,
      run,
      node: (
        <Line icon={<Icon aria-hidden />} text={label} aside={shortcut && <Keys shortcut={shortcut} />} />
      ),
    }));
  const otherBoards = boards
    .filter(({ id, name, label }) => id !== board.id && matches(name, label))
    .map(({ id, name, label }) => ({
      id: `board ${id}`,
      run: () => switchBoard(id),
      node: <Line icon={<LayoutDashboard aria-hidden />} text={name} aside={label} />,
    }));
  const archive = (ended?.chats ?? []).map(({ session, title, at }) => ({
    id: `ended ${session}`,
    run: async () => selectCard(await act("add_chat", { board: board.id, session }), { tab: "chat" }),
    node: <Line icon={<ArchiveRestore aria-hidden />} text={title} aside={<Time at={at} />} />,
  }));
  const messages: Item[] = (found?.hits ?? []).map((hit) => ({
    id: `hit ${hit.card} ${hit.entry}`,
    run: () => selectCard(hit.card, { tab: "chat", anchor: hit.entry }),
    node: <Found hit={hit} />,
  }));
  if (found?.more) {
    messages.push({
      id: "more",
      stays: true,
      run: () => setState({ query, limit: limit * 3, chosen: messages.at(-2)?.id ?? "" }),
      node: <Line icon={<ChevronRight aria-hidden />} text="Show older messages" />,
    });
  }
  const groups: [string, Item[]][] = [
    ["Cards", cards],
    ["Actions", actions],
    ["Boards", otherBoards],
    ["Ended chats, to put back on the board", archive],
    ["Messages", messages],
  ];
  const items = groups.flatMap(([, some]) => some);
  const searching = !found || (coverage?.percent ?? 0) < 100 || !ended?.complete;

  function choose({ run, stays }: Item) {
    if (stays) return run();
    closeDialog();
    // Once the focus is back where it was, so that what opens next can take it.
    setTimeout(() => attempt(run()));
  }

  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Overlay className="dialog-backdrop">
          <Dialog.Content
            className="dialog palette"
            aria-describedby={undefined}
            onCloseAutoFocus={returnFocus}
          >
            <Dialog.Title className="visually-hidden">Search</Dialog.Title>
            <Command
              label="Search"
              shouldFilter={false}
              vimBindings={false}
              value={(items.find(({ id }) => id === chosen) ?? items[0])?.id ?? ""}
              onValueChange={(value) => setState((state) => ({ ...state, chosen: value }))}
              onKeyDown={(event) =>
                event.key === "k" && (event.ctrlKey || event.metaKey) && event.preventDefault()
              }
            >
              <div className="palette-head row">
                <Search aria-hidden />
                <Command.Input
                  autoFocus
                  placeholder="Search cards, actions and messages"
                  value={query}
                  onValueChange={(text) => setState({ query: text, limit: FIRST_HITS, chosen: "" })}
                />
              </div>
              <Command.List label="Results" hidden={items.length === 0}>
                {groups
                  .filter(([, some]) => some.length > 0)
                  .map(([heading, some]) => (
                    <Command.Group key={heading} heading={heading}>
                      {some.map((item) => (
                        <Command.Item key={item.id} value={item.id} onSelect={() => choose(item)}>
                          {item.node}
                        </Command.Item>
                      ))}
                    </Command.Group>
                  ))}
              </Command.List>
              {items.length === 0 && (
                <p className="palette-empty">
                  {searching && !away ? "Searching…" : "Nothing has all of these words."}
                </p>
              )}
              <p className="palette-foot hint" role="status">
                {limits(coverage, away) ??
                  "Every message of this board’s chats is searched. Put a phrase in quotes."}
              </p>
            </Command>
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

/** Why a search may miss something. */
function limits(coverage: Coverage | undefined, away: boolean): string | null {
  if (away) return "talkboard is not running, so only the messages kept in this browser are searched.";
  if (!coverage || coverage.percent < 100)
    return `Not complete yet: ${coverage?.percent ?? 0}% of the history has been read.`;
  if (coverage.trimmed.length === 0) return null;
  return `Not complete: there was no room for the oldest messages of ${coverage.trimmed.join(", ")}.`;
}

function Line({ icon, text, aside }: { icon: ReactNode; text: string; aside?: ReactNode }) {
  return (
    <div className="row">
      <span className="palette-icon">{icon}</span>
      <span className="grow truncate">{text}</span>
      <span className="hint truncate">{aside}</span>
    </div>
  );
}

function Found({ hit: { title, who, at, excerpt, entry } }: { hit: Hit }) {
  return (
    <div data-hit={entry}>
      <div className="row hint">
        <span className="grow truncate">
          <b>{title}</b> · from {who === "You" ? "you" : who}
        </span>
        {at > 0 && <Time at={at} />}
      </div>
      <p className="palette-excerpt">
        {/* biome-ignore lint/suspicious/noArrayIndexKey: they never move */}
        {excerpt.map(({ text, found }, index) => (found ? <mark key={index}>{text}</mark> : text))}
      </p>
    </div>
  );
}
