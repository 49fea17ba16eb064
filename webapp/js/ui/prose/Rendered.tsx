import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";

const REMARK = [remarkGfm];

function Link({ href, children }: { href?: string; children?: React.ReactNode }) {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href))
    return <span data-tip={href || undefined}>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" data-tip={href}>
      {children}
    </a>
  );
}

/** Headings in a message are not headings of the page. */
function Heading({ children }: { children?: React.ReactNode }) {
  return <p className="markdown-heading">{children}</p>;
}

const COMPONENTS: Components = {
  a: Link,
  img: ({ src, alt }) => <Link href={src}>[Image: {alt || src}]</Link>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
};

export function Rendered({ text, plugins }: { text: string; plugins?: Options["rehypePlugins"] }) {
  return (
    <ReactMarkdown remarkPlugins={REMARK} rehypePlugins={plugins} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
}

// The parser is slow on its first run, so that is spent now, while the page is idle.
ReactMarkdown({ remarkPlugins: REMARK, children: "# A\n\n**b** `c` [d](e)\n\n- f\n\n```\ng\n```" });
