import { parseTemplate } from "url-template";
import type { Prompt, Resource, ResourceTemplate } from "../../../../shared/catalogue.ts";
import { isJsonObject, type Json, type JsonObject, optionalText } from "../../../../shared/json.ts";

const EXPRESSION = /\{[+#./;?&]?([^{}]+)\}/g;

/** The usable items of a list, each once. */
function distinct<T>(items: Json[], key: string, read: (id: string, item: JsonObject) => T | undefined): T[] {
  const found = new Map<string, T>();
  for (const item of items) {
    const id = isJsonObject(item) && optionalText(item[key]);
    const value = id && !found.has(id) && read(id, item);
    if (value) found.set(id, value);
  }
  return [...found.values()];
}

function labels(item: JsonObject, fallback: string): { name: string; description: string | undefined } {
  return {
    name: optionalText(item.title) ?? optionalText(item.name) ?? fallback,
    description: optionalText(item.description),
  };
}

export function readResources(server: string, items: Json[]): Resource[] {
  return distinct(items, "uri", (uri, item) => ({
    server,
    uri,
    ...labels(item, uri),
    mimeType: optionalText(item.mimeType),
    size: typeof item.size === "number" ? item.size : undefined,
  }));
}

export function readTemplates(server: string, items: Json[]): ResourceTemplate[] {
  return distinct(items, "uriTemplate", (uriTemplate, item) => {
    if (uriTemplate.replace(EXPRESSION, "").includes("{")) return undefined;
    const specs = [...uriTemplate.matchAll(EXPRESSION)].flatMap(([, list = ""]) => list.split(","));
    const variables = [...new Set(specs.map((spec) => spec.replace(/[:*].*/, "")))];
    return { server, uriTemplate, ...labels(item, uriTemplate), variables };
  });
}

export function readPrompts(server: string, items: Json[]): Prompt[] {
  return distinct(items, "name", (name, item) => ({
    server,
    name,
    title: optionalText(item.title),
    description: optionalText(item.description) ?? "",
    arguments: distinct(Array.isArray(item.arguments) ? item.arguments : [], "name", (name, argument) => ({
      name,
      description: optionalText(argument.description) ?? "",
      required: argument.required === true,
    })),
  }));
}

/** A variable left empty is left out. The SDK's templates get lists of variables, prefixes and `;` wrong. */
export function expandTemplate(uriTemplate: string, values: Record<string, string>): string {
  return parseTemplate(uriTemplate).expand(Object.fromEntries(Object.entries(values).filter(([, value]) => value)));
}
