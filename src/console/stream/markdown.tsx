import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h, type JSX } from "preact";
import { useMemo } from "preact/hooks";

/** Decodes entities such as `&amp;`. The HTML parser gets nothing else, so no markup can come of it. */
function decoded(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent ?? entity,
  );
}

export function link(href: string, children: ComponentChildren): ComponentChildren {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function tableRow(tag: "th" | "td", cells: Tokens.TableCell[]): JSX.Element {
  return <tr>{cells.map(({ tokens, align }) => h(tag, { style: { textAlign: align } }, elements(tokens)))}</tr>;
}

function element(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "text":
      return token.tokens ? elements(token.tokens) : decoded(token.text);
    case "escape":
      return token.text;
    case "paragraph":
      return <p>{elements(token.tokens)}</p>;
    case "heading":
      return h(`h${Math.min(6, token.depth + 2)}`, null, elements(token.tokens));
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, elements(token.tokens));
    case "br":
    case "hr":
      return h(token.type, null);
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <pre>{token.text}</pre>;
    case "link":
      return token.autolink ? link(token.href, token.text) : link(decoded(token.href), elements(token.tokens));
    case "image":
      // An image is never loaded, because its server would learn that someone has read the answer.
      return link(decoded(token.href), `[image: ${decoded(token.text)}]`);
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)}>{elements(token.items)}</ol>
      ) : (
        <ul>{elements(token.items)}</ul>
      );
    case "list_item":
      return <li>{elements(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return (
        <table>
          <thead>{tableRow("th", token.header)}</thead>
          <tbody>{token.rows.map((cells) => tableRow("td", cells))}</tbody>
        </table>
      );
    case "html":
      return token.block ? <p>{token.raw}</p> : token.raw;
  }
}

function elements(tokens: Token[]): ComponentChildren {
  // The cast holds, because other tokens come only from extensions, and none is installed.
  return (tokens as MarkedToken[]).map(element);
}

/** Builds elements from the tokens and never sets HTML, so markup in an answer stays text. */
export function Markdown({ text }: { text: string }): JSX.Element {
  return useMemo(() => {
    try {
      return <div class="markdown">{elements(Lexer.lex(text))}</div>;
    } catch {
      // Thousands of nested quotes overflow the stack.
      return <pre>{text}</pre>;
    }
  }, [text]);
}
