import { memo } from "react";
import { Boundary } from "./Boundary";
import { deferred } from "./deferred";

/** Parsing more than this would freeze the page, so longer text shows whole but plain. */
const LONGEST_PARSED = 30_000;

function Plain({ text }: { text: string }) {
  return <p>{text}</p>;
}

const Rendered = deferred(() => import("./prose/Rendered").then((m) => m.Rendered), Plain);
const Highlighted = deferred(() => import("./prose/Highlighted").then((m) => m.Highlighted), Rendered);

/** Untrusted Markdown. Raw HTML shows as text, no image is fetched, and only web and mail links are live. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const Body = text.length > LONGEST_PARSED ? Plain : /(```|~~~)\w/.test(text) ? Highlighted : Rendered;
  return (
    <div className="markdown">
      <Boundary instead={() => <Plain text={text} />}>
        <Body text={text} />
      </Boundary>
    </div>
  );
});

/** A block of code, highlighted if `language` (a name or a file extension) is known. */
export function Code({ text, language }: { text: string; language?: string | null }) {
  if (!language || !/^\w+$/.test(language) || text.length > LONGEST_PARSED || text.includes("````")) {
    return (
      <div className="markdown">
        <pre>
          <code>{text}</code>
        </pre>
      </div>
    );
  }
  return <Markdown text={`\`\`\`\`${language}\n${text}\n\`\`\`\``} />;
}
