import rehypeHighlight from "rehype-highlight";
import { Rendered } from "./Rendered";

// Setting the plugin up registers every grammar, so that is done once and not for each message.
const highlight = rehypeHighlight();
const PLUGINS = [() => highlight];

export function Highlighted({ text }: { text: string }) {
  return <Rendered text={text} plugins={PLUGINS} />;
}
