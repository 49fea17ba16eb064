import { CornerLeftUp, Folder, FolderOpen } from "lucide-react";
import { useRef, useState } from "react";
import type { Listing } from "../generated/core";
import { act, useTopic } from "../link";
import { useAction } from "./action";
import { Button } from "./Button";
import { Field, Input } from "./Field";
import { Problem } from "./Status";
import { plural } from "./words";

interface FolderPickerProps {
  label?: string;
  /** As typed. The core makes sense of quotes, `~` and links. */
  value: string;
  onValue: (folder: string) => void;
  /** List the folders with running chats from the start, not only after Browse. */
  suggest?: boolean;
}

/** Pick a folder by typing, by browsing, or from those with running chats. */
export function FolderPicker({ label = "Folder", value, onValue, suggest = false }: FolderPickerProps) {
  const [listing, setListing] = useState<Listing | null>(null);
  const list = useRef<HTMLFieldSetElement>(null);
  const open = suggest || listing !== null;
  const busy = useTopic("other_chats", open ? { board: null } : null) ?? [];
  const browse = useAction(async (folder: string) => {
    const found = await act("browse", { folder });
    setListing(found);
    onValue(found.label);
    list.current?.focus(); // the row that had focus is about to go
  });

  return (
    <Field label={label}>
      <div className="row">
        <Input value={value} onValue={onValue} placeholder="~/code/project" spellCheck={false} />
        <Button icon={FolderOpen} busy={browse.running} onClick={() => browse.run(value.trim() || "~")}>
          Browse
        </Button>
      </div>
      <Problem>{browse.problem}</Problem>
      {open && (
        <fieldset className="folder-list" aria-label="Places to pick from" ref={list} tabIndex={-1}>
          {listing && <Children listing={listing} onOpen={browse.run} />}
          <p className="heading">With running chats</p>
          {busy.length === 0 && <p className="hint pad">No chat is running.</p>}
          {busy.map(({ folder, label, chats }) => (
            <button
              type="button"
              key={folder}
              className="list-row"
              aria-current={value === label}
              onClick={() => onValue(label)}
            >
              <Folder aria-hidden />
              <span className="grow truncate">{label}</span>
              <span className="hint">{plural(chats.length, "chat")}</span>
            </button>
          ))}
        </fieldset>
      )}
    </Field>
  );
}

function Children({ listing, onOpen }: { listing: Listing; onOpen: (folder: string) => void }) {
  const { parent, label, children } = listing;
  return (
    <>
      <p className="heading truncate">In {label}</p>
      {parent !== null && (
        <button type="button" className="list-row" onClick={() => onOpen(parent)}>
          <CornerLeftUp aria-hidden />
          Up one level
        </button>
      )}
      {children.map((child) => (
        <button type="button" key={child} className="list-row" onClick={() => onOpen(child)}>
          <Folder aria-hidden />
          <span className="truncate">{child.split("/").at(-1)}</span>
        </button>
      ))}
    </>
  );
}
