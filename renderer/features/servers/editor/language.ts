import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

interface TokenState {
  isInComment: boolean;
}

function token(stream: StringStream, state: TokenState): string | null {
  if (state.isInComment || stream.match("/*")) {
    state.isInComment = !stream.match(/^.*?\*\//);
    if (state.isInComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return stream.match(/^\s*:/, false) ? "propertyName" : "string";
  if (stream.match(/^(?:true|false|null|-?\d[\d.eE+-]*)/)) return "literal";
  stream.next();
  return null;
}

/** JSON with comments, which CodeMirror's own JSON grammar takes for errors. */
export const jsonWithComments: Extension = [
  StreamLanguage.define<TokenState>({
    startState: () => ({ isInComment: false }),
    token,
    languageData: { commentTokens: { line: "//" }, closeBrackets: { brackets: ["[", "{", '"'] } },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--text-muted)", fontStyle: "italic" },
      { tag: tags.propertyName, color: "var(--accent-text)" },
      { tag: tags.string, color: "var(--success)" },
      { tag: tags.literal, color: "var(--warning)" },
    ]),
  ),
];
