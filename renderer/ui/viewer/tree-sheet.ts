import { plural } from "../../../shared/format.ts";
import { isContainer, type Json } from "../../../shared/json.ts";
import { excerpt, lastAtMost, type Row, type Search, type Sheet } from "./sheet.ts";

const WIDEST_KEY = 40;
const NARROWEST_VALUE = 30;
const OPEN_WHOLE_UP_TO = 200;

interface TreeNode {
  key: string | number;
  value: Json;
  depth: number;
  parent: TreeNode | null;
  /** The position of the first node that is not inside this one. */
  after: number;
  isOpen: boolean;
}

function textOf(value: Json): string {
  return typeof value === "string" ? `"${value}"` : JSON.stringify(value);
}

function sizeOf(value: object): string {
  return Array.isArray(value) ? `[${plural(value.length, "item")}]` : `{${plural(Object.keys(value).length, "field")}}`;
}

export class TreeSheet implements Sheet {
  readonly summary: string;
  readonly #nodes: TreeNode[] = [];
  #shown: number[] = [];
  #width = 0;

  constructor(root: Json) {
    this.#addChildren(root, null);
    if (this.#nodes.length <= OPEN_WHOLE_UP_TO) for (const node of this.#nodes) node.isOpen = true;
    this.summary = plural(this.#nodes.length, "value");
    this.#layOut();
  }

  #addChildren(container: Json, parent: TreeNode | null): void {
    if (!isContainer(container)) return;
    for (const [key, value] of Array.isArray(container) ? container.entries() : Object.entries(container)) {
      const node = { key, value, depth: parent ? parent.depth + 1 : 0, parent, after: 0, isOpen: false };
      this.#nodes.push(node);
      this.#addChildren(value, node);
      node.after = this.#nodes.length;
    }
  }

  #node(id: number): TreeNode {
    return this.#nodes[id] as TreeNode;
  }

  #layOut(): void {
    this.#shown = [];
    for (let id = 0; id < this.#nodes.length; id = this.#node(id).isOpen ? id + 1 : this.#node(id).after)
      this.#shown.push(id);
  }

  get count(): number {
    return this.#shown.length;
  }

  fit(width: number): void {
    this.#width = width;
  }

  toggle(id: number): void {
    this.#node(id).isOpen = !this.#node(id).isOpen;
    this.#layOut();
  }

  rows(start: number, end: number, { pattern, current }: Search): Row[] {
    return this.#shown.slice(start, end).map((id) => {
      const { key, value, depth, after, isOpen } = this.#node(id);
      const room = Math.max(NARROWEST_VALUE, this.#width - 2 * depth - String(key).length);
      return {
        node: { id, depth, isOpen: after > id + 1 ? isOpen : undefined },
        cells: [
          excerpt(String(key), WIDEST_KEY, typeof key === "string" ? pattern : null, id === current),
          isContainer(value) ? [{ text: sizeOf(value) }] : excerpt(textOf(value), room, pattern, id === current),
        ],
      };
    });
  }

  *places(pattern: RegExp): Iterable<number> {
    for (const [id, { key, value }] of this.#nodes.entries()) {
      const isInKey = typeof key === "string" && key.search(pattern) >= 0;
      if (isInKey || (!isContainer(value) && textOf(value).search(pattern) >= 0)) yield id;
    }
  }

  reveal(id: number): number {
    for (let outer = this.#node(id).parent; outer; outer = outer.parent) outer.isOpen = true;
    this.#layOut();
    return lastAtMost(this.#shown, id);
  }
}
