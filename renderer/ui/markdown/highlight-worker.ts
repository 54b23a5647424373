import dockerfile from "highlight.js/lib/languages/dockerfile";
import dos from "highlight.js/lib/languages/dos";
import elixir from "highlight.js/lib/languages/elixir";
import http from "highlight.js/lib/languages/http";
import nginx from "highlight.js/lib/languages/nginx";
import powershell from "highlight.js/lib/languages/powershell";
import protobuf from "highlight.js/lib/languages/protobuf";
import scala from "highlight.js/lib/languages/scala";
import { common, createLowlight } from "lowlight";
import type { CodeToHighlight, Span } from "./highlighter.ts";

const lowlight = createLowlight({ ...common, dockerfile, dos, elixir, http, nginx, powershell, protobuf, scala });
lowlight.registerAlias({ sql: ["postgresql", "postgres", "psql", "mysql", "sqlite"], json: ["jsonl"] });

type Nodes = ReturnType<typeof lowlight.highlight>["children"];

function spansOf(nodes: Nodes, kind: string): Span[] {
  return nodes.flatMap((node): Span[] => {
    if (node.type === "text") return [{ kind, text: node.value }];
    return node.type === "element" ? spansOf(node.children, [node.properties.className].flat().join(" ")) : [];
  });
}

self.addEventListener("message", ({ data: { code, language } }: MessageEvent<CodeToHighlight>) => {
  self.postMessage(lowlight.registered(language) ? spansOf(lowlight.highlight(language, code).children, "") : null);
});
