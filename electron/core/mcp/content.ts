import type { Content, ContentBlock } from "../../../shared/content.ts";
import { isJsonObject, type Json, type JsonObject, optionalText } from "../../../shared/json.ts";

function resourceBlock(raw: Json | undefined): ContentBlock | undefined {
  if (!isJsonObject(raw)) return undefined;
  const common = { type: "resource", uri: optionalText(raw.uri) ?? "", mimeType: optionalText(raw.mimeType) } as const;
  if (typeof raw.text === "string") return { ...common, text: raw.text };
  return typeof raw.blob === "string" ? { ...common, blob: raw.blob } : undefined;
}

function knownBlock(raw: JsonObject): ContentBlock | undefined {
  const { type, text, data, uri } = raw;
  const mimeType = optionalText(raw.mimeType);
  if (type === "text" && typeof text === "string") return { type, text };
  if ((type === "image" || type === "audio") && typeof data === "string" && mimeType) return { type, mimeType, data };
  if (type === "resource_link" && typeof uri === "string") {
    const name = optionalText(raw.title) ?? optionalText(raw.name) ?? uri;
    return { type, uri, name, description: optionalText(raw.description), mimeType };
  }
  return type === "resource" ? resourceBlock(raw.resource) : undefined;
}

/** A block that Foyer does not understand is kept as it came. */
export function toolContent({ content, structuredContent }: JsonObject): Content {
  const blocks = [content ?? []].flat().map((raw): ContentBlock => {
    if (typeof raw === "string") return { type: "text", text: raw };
    return (isJsonObject(raw) && knownBlock(raw)) || { type: "unknown", raw };
  });
  return structuredContent === undefined || structuredContent === null
    ? { blocks }
    : { blocks, structured: structuredContent };
}

export function resourceContent({ contents }: JsonObject): Content {
  return { blocks: [contents ?? []].flat().map((raw) => resourceBlock(raw) ?? { type: "unknown", raw }) };
}
