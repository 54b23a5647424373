import type { MarkedToken, Token, Tokens } from "marked";
import { memo, type ReactNode } from "react";
import { CopyButton } from "../ui/copy-button.tsx";
import { positioned } from "../ui/positioned.ts";
import { inline } from "./inline.tsx";

// The chat's title is the page's only first-level heading.
const HEADINGS = ["h2", "h2", "h3", "h4", "h5", "h6"] as const;

function CodeBlock({ token }: { token: Tokens.Code }): ReactNode {
  return (
    <div className="code-block">
      <div className="row">
        <span className="hint truncate">{token.lang || "text"}</span>
        <CopyButton text={token.text} label="Copy code" />
      </div>
      <pre>
        <code>{token.text}</code>
      </pre>
    </div>
  );
}

const Row = memo(function Row({ cells }: { cells: Tokens.TableCell[] }): ReactNode {
  return (
    <tr>
      {positioned(cells).map(([key, { header, align, tokens }]) => {
        const Cell = header ? "th" : "td";
        return (
          <Cell key={key} style={{ textAlign: align ?? "start" }}>
            {inline(tokens)}
          </Cell>
        );
      })}
    </tr>
  );
});

function Table({ token }: { token: Tokens.Table }): ReactNode {
  return (
    <div className="table-frame">
      <table>
        <thead>
          <Row cells={token.header} />
        </thead>
        <tbody>
          {positioned(token.rows).map(([key, cells]) => (
            <Row key={key} cells={cells} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

const Item = memo(function Item({ item }: { item: Tokens.ListItem }): ReactNode {
  return (
    <li className={item.task ? "task" : undefined}>
      <Blocks tokens={item.tokens} />
    </li>
  );
});

function List({ token }: { token: Tokens.List }): ReactNode {
  const items = positioned(token.items).map(([key, item]) => <Item key={key} item={item} />);
  return token.ordered ? <ol start={token.start === "" ? 1 : token.start}>{items}</ol> : <ul>{items}</ul>;
}

const Block = memo(function Block({ token }: { token: MarkedToken }): ReactNode {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p dir="auto">{inline(token.tokens)}</p>;
    case "heading": {
      const Heading = HEADINGS[token.depth - 1] ?? "h6";
      return <Heading dir="auto">{inline(token.tokens)}</Heading>;
    }
    case "code":
      return <CodeBlock token={token} />;
    case "blockquote":
      return (
        <blockquote>
          <Blocks tokens={token.tokens} />
        </blockquote>
      );
    case "list":
      return <List token={token} />;
    case "table":
      return <Table token={token} />;
    case "hr":
      return <hr />;
    case "html":
      return <p className="wrap">{token.text.trimEnd()}</p>;
    default:
      return inline([token]);
  }
});

export const Blocks = memo(function Blocks({ tokens }: { tokens: Token[] }): ReactNode {
  // No lexer extension is installed, so every token is one of marked's own.
  return positioned(tokens as MarkedToken[]).map(([key, token]) => <Block key={key} token={token} />);
});
