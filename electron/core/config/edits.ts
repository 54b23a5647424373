import { isDeepStrictEqual } from "node:util";
import { applyEdits, createScanner, findNodeAtLocation, type JSONPath, type Node } from "jsonc-parser";
import { parseDocument } from "./jsonc.ts";

// jsonc-parser's own `modify` drops the comments around a removed property and moves those before an added one.

/** A path of keys and indexes, and its new value; undefined removes it. */
export type Edit = [JSONPath, unknown];

/** As an edit's value, it gives the property another key and leaves what it holds alone. */
export class NewKey {
  readonly key: string;

  constructor(key: string) {
    this.key = key;
  }
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** The offset at which the blanks before `offset` start. */
function blanksBefore(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

function indentAt(text: string, offset: number): string {
  return /^[\t ]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function layout(text: string): { unit: string; newline: string; write(value: unknown, indent: string): string } {
  const unit = /^[\t ]+(?=")/m.exec(text)?.[0] ?? "  ";
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return {
    unit,
    newline,
    write: (value, indent) => JSON.stringify(value, null, unit).replaceAll("\n", newline + indent),
  };
}

function remove(text: string, property: Node): string {
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  // Its line goes too, unless the line above ends in a comment that would swallow what follows.
  const hasLineToItself = /^,?[\t ]*\r?\n/.test(text.slice(endOf(property)));
  const offset = hasLineToItself ? blanksBefore(text, property.offset) : property.offset;
  const cuts = [
    { offset, length: endOf(property) - offset },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1 }]),
  ];
  return applyEdits(
    text,
    cuts.map((cut) => ({ ...cut, content: "" })),
  );
}

function append(text: string, object: Node, key: string | number, values: unknown[]): string {
  const { unit, newline, write } = layout(text);
  const outer = indentAt(text, object.offset);
  const last = object.children?.at(-1);
  const brace = endOf(object) - 1;
  const offset = blanksBefore(text, brace);
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const lines = values.map((value) => `${newline}${outer}${unit}${label}${write(value, outer + unit)}`);
  const extended = `${text.slice(0, offset)}${lines.join(",")}${newline}${outer}${text.slice(brace)}`;
  const needsComma = last && commaAfter(text, last) === undefined;
  return needsComma ? `${extended.slice(0, endOf(last))},${extended.slice(endOf(last))}` : extended;
}

function applyEdit(text: string, [path, value]: Edit): string {
  const root = parseDocument(text) as Node;
  const node = findNodeAtLocation(root, path);
  if (value === undefined) return node?.parent ? remove(text, node.parent.type === "array" ? node : node.parent) : text;
  if (value instanceof NewKey) {
    const key = node?.parent?.children?.[0];
    return key ? text.slice(0, key.offset) + JSON.stringify(value.key) + text.slice(endOf(key)) : text;
  }
  if (node)
    return (
      text.slice(0, node.offset) + layout(text).write(value, indentAt(text, node.offset)) + text.slice(endOf(node))
    );
  const [parentPath, key = ""] = [path.slice(0, -1), path.at(-1)];
  const parent = findNodeAtLocation(root, parentPath);
  const isIndex = typeof key === "number";
  if (parent?.type === (isIndex ? "array" : "object")) return append(text, parent, key, [value]);
  return applyEdit(text, [parentPath, isIndex ? [value] : { [key]: value }]);
}

/** Whether an edit goes on with the one before it in a list: removing an earlier item, or adding the next. */
function continues([path, value]: Edit, [lastPath, lastValue]: Edit): boolean {
  const [index, lastIndex] = [path.at(-1), lastPath.at(-1)];
  if (typeof index !== "number" || typeof lastIndex !== "number") return false;
  if (!isDeepStrictEqual(path.slice(0, -1), lastPath.slice(0, -1))) return false;
  return lastValue === undefined
    ? value === undefined && index < lastIndex
    : value !== undefined && index === lastIndex + 1;
}

/** Such a run moves nothing that is yet to be edited, so thousands of edits need one parse. */
function applyRun(text: string, run: Edit[]): string {
  const [[path, value] = [[]], ...rest] = run;
  const list = rest.length > 0 ? findNodeAtLocation(parseDocument(text) as Node, path.slice(0, -1)) : undefined;
  const items = list?.type === "array" ? list.children : undefined;
  if (list && items && value === undefined)
    return run.flatMap(([at]) => items[Number(at.at(-1))] ?? []).reduce(remove, text);
  if (list && items && items.length === path.at(-1))
    return append(
      text,
      list,
      items.length,
      run.map(([, item]) => item),
    );
  const edited = applyEdit(text, [path, value]);
  return rest.length > 0 ? applyRun(edited, rest) : edited;
}

/** Keeps comments, unknown keys, indentation and line endings. */
export function editDocument(text: string, edits: Edit[]): string {
  const runs: Edit[][] = [];
  for (const edit of edits) {
    const last = runs.at(-1)?.at(-1);
    if (last && continues(edit, last)) runs.at(-1)?.push(edit);
    else runs.push([edit]);
  }
  return runs.reduce(applyRun, parseDocument(text) ? text : `${text.trim() && `${text.trimEnd()}\n`}{}\n`);
}
