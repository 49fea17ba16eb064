import { KeyRound } from "lucide-react";
import { Empty, ShellCommand } from "../ui";
import { START_COMMAND } from "./board";

/** The whole page, in a browser that has no key for the bridge. */
export function Locked() {
  return (
    <main className="locked">
      <h1 className="visually-hidden">talkboard</h1>
      <Empty icon={KeyRound} title="This browser is not let in">
        <p>
          The board can start agents as you, so it needs a key. Run this in a terminal, and open the address
          that it prints.
        </p>
        <ShellCommand text={START_COMMAND} />
      </Empty>
    </main>
  );
}
