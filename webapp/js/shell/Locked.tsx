import { KeyRound } from "lucide-react";
import { CopyButton, Empty } from "../ui";

/** The whole page, in a browser that has no key for the bridge. */
export function Locked() {
  const command = location.port === "8791" ? "talkboard" : `talkboard --port ${location.port}`;
  return (
    <main className="locked">
      <h1 className="visually-hidden">talkboard</h1>
      <Empty icon={KeyRound} title="This browser is not let in">
        <p>
          The board can start agents as you, so it needs a key. Run this in a terminal, and open the address
          that it prints.
        </p>
        <div className="command row">
          <code className="grow">{command}</code>
          <CopyButton text={command} label="Copy the command" />
        </div>
      </Empty>
    </main>
  );
}
