import { Command } from "cmdk";
import { useDeferredValue, useMemo, useState } from "react";
import type { Snapshot } from "../generated/core";
import { selectCard, selectPair } from "../shell";
import { closeDialog, Dialog, plural, Time } from "../ui";
import { type Found, find, findables } from "./finding";

const SHOWN = 50;

function go({ cards: [card, other], anchor }: Found): void {
  closeDialog();
  if (other) selectPair(card, other, { anchor });
  else selectCard(card, { anchor, tab: anchor && "chat" });
}

/** Search in all that the snapshot holds. */
export function Search({ snapshot }: { snapshot: Snapshot }) {
  const [query, setQuery] = useState("");
  const asked = useDeferredValue(query);
  const all = useMemo(() => findables(snapshot), [snapshot]);
  const found = useMemo(() => find(all, asked), [all, asked]);
  const outcome = plural(found.length, "result") + (found.length > SHOWN ? `, of which ${SHOWN} show` : "");
  return (
    <Dialog title="Search" size="medium">
      <Command className="stack" label="Search this snapshot" shouldFilter={false}>
        <Command.Input
          className="input"
          placeholder="Cards, reasons and messages"
          value={query}
          onValueChange={setQuery}
        />
        <p className="hint" role="status">
          {asked.trim() ? outcome : "Type to search all that this snapshot holds."}
        </p>
        <Command.List className="finds" label="Results" hidden={found.length === 0}>
          {found.slice(0, SHOWN).map((each) => {
            const { label, at, cards, anchor, excerpt } = each;
            const key = [...cards, anchor].join();
            return (
              <Command.Item key={key} value={key} className="find" onSelect={() => go(each)}>
                <span className="row hint">
                  <span className="grow truncate">{label}</span>
                  {at !== undefined && <Time at={at} format="clock" />}
                </span>
                <span className="truncate">
                  {excerpt[0]}
                  <mark>{excerpt[1]}</mark>
                  {excerpt[2]}
                </span>
              </Command.Item>
            );
          })}
        </Command.List>
      </Command>
    </Dialog>
  );
}
