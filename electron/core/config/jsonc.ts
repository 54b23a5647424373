import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { z } from "zod";

const MAX_CHARACTERS = 32_000_000;

/** A fault in a document's text, with its place when it has one. */
export class DocumentError extends Error {
  readonly offset: number | undefined;
  readonly place: { line: number; column: number } | undefined;

  constructor(message: string, at?: { text: string; offset: number }) {
    super(message);
    this.offset = at?.offset;
    const lines = at?.text.slice(0, at.offset).split(/\r\n?|\n/);
    this.place = lines && { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  }
}

const BACKSLASH = "A backslash must be doubled in JSON, as in C:\\\\Users, or written as /";
const EXPLANATIONS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'This is not JSON. Names and text need straight double quotes (")',
  InvalidEscapeCharacter: BACKSLASH,
  InvalidUnicode: BACKSLASH,
  InvalidCharacter: "Text cannot hold a tab or a line break",
  PropertyNameExpected: "A name in double quotes is expected here",
  ValueExpected: "A value is expected here",
  ColonExpected: "A colon is missing here",
  CommaExpected: "A comma is missing before this",
  CloseBraceExpected: "A closing } is missing",
  CloseBracketExpected: "A closing ] is missing",
  EndOfFileExpected: "Nothing may follow the last closing }",
  UnexpectedEndOfString: "This text lacks its closing quote",
  UnexpectedEndOfComment: "This comment lacks its closing */",
};

/** Parses an object, with comments and trailing commas. A document with nothing in it gives undefined. */
export function parseDocument(text: string): Node | undefined {
  if (text.length > MAX_CHARACTERS) throw new DocumentError("It is longer than the limit of 32 million characters.");
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new DocumentError("It is nested too deeply.");
  }
  const [first] = errors;
  if (first) {
    const code = printParseErrorCode(first.error);
    const isFence = text.startsWith("```", first.offset);
    throw new DocumentError(`${isFence ? "Remove the ``` lines around the JSON" : (EXPLANATIONS[code] ?? code)}.`, {
      text,
      offset: first.offset,
    });
  }
  if (root && root.type !== "object") throw new DocumentError("It must hold one object, in { }.", { text, ...root });
  return root;
}

/** Parses a document that must fit `schema`, and points at the first place that does not. */
export function parseWithSchema<T>(text: string, schema: z.ZodType<T>, root = parseDocument(text)): T {
  const result = schema.safeParse(root ? getNodeValue(root) : {});
  if (result.success) return result.data;
  const { path = [], message } = result.error.issues[0] ?? {};
  const node =
    root && (findNodeAtLocation(root, path as JSONPath) ?? findNodeAtLocation(root, path.slice(0, -1) as JSONPath));
  throw new DocumentError(
    `${path.length > 0 ? `"${path.join(".")}": ` : ""}${message}.`,
    node && { text, offset: node.offset },
  );
}

/** As it is written, so that a number keeps its digits. */
export function sourceOf({ offset, length }: Node, text: string): string {
  return text.slice(offset, offset + length);
}

export function properties(node: Node | undefined): [string, Node][] {
  if (node?.type !== "object") return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) => (key && value ? [[key.value, value]] : []));
}
