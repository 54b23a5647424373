import { type Function as FunctionNode, type MethodDefinition, type Node, type Property, parse } from "acorn";
import { ancestor } from "acorn-walk";

const TRACK = "$foyerTrack";
const VALUES = "...$foyerValues";

type Edit = [start: number, end: number, text: string];

const insert = (at: number, text: string): Edit => [at, at, text];

function methodOf(node: Node, parent: Node | undefined): MethodDefinition | Property | undefined {
  const member = parent as MethodDefinition | Property;
  const isMethod = member.type === "MethodDefinition" || (member.type === "Property" && member.method);
  return isMethod && member.value === node ? member : undefined;
}

/** The parameters and the body move into an async arrow, which keeps `this`, `arguments` and `super`. */
function editsOf(source: string, node: FunctionNode, parent: Node | undefined): Edit[] {
  if (!node.async || node.generator) return [];
  if (node.type === "ArrowFunctionExpression")
    return [insert(node.start, `(${VALUES}) => ${TRACK}((`), insert(node.end, `)(${VALUES}))`)];
  const method = methodOf(node, parent);
  const keyword = method ? source.indexOf("async", method.start) : node.start;
  return [
    [keyword, keyword + "async".length, ""],
    insert(source.indexOf("(", node.id?.end ?? node.start), `(${VALUES}) { return ${TRACK}((async `),
    insert(source.lastIndexOf(")", node.body.start) + 1, " =>"),
    insert(node.end, `)(${VALUES})) }`),
  ];
}

/**
 * QuickJS's bindings report no unhandled rejection, and nothing shows when an async function makes its promise. So this
 * gives `source`, an expression, as a function of `track`, through which each such promise passes. Lines keep their
 * numbers. Throws a SyntaxError.
 */
export function trackAsync(source: string): string {
  const edits: Edit[] = [];
  ancestor(parse(source, { ecmaVersion: "latest" }), {
    Function: (node, _state, path) => void edits.push(...editsOf(source, node, path.at(-2))),
  });
  edits.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const parts = edits.map(([start, , text], index) => source.slice(edits[index - 1]?.[1] ?? 0, start) + text);
  return `(${TRACK}) => ${parts.join("")}${source.slice(edits.at(-1)?.[1] ?? 0)}`;
}
