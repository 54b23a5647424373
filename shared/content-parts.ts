import type { Content, ContentBlock } from "./content.ts";

/** What can be viewed and saved as one file. */
export type ContentPart = { title: string; fileName: string } & (
  | { text: string }
  | { mimeType: string; base64: string }
);

function textPart(title: string, stem: string, text: string): ContentPart {
  return { title, fileName: withExtension(stem, /^\s*(\{\s*"|\[\s*[[{"])/.test(text) ? "json" : "txt"), text };
}

/** A server chooses the name, so nothing in it may lead to another folder or hide the file. */
export function withExtension(stem: string, extension: string): string {
  const name =
    stem
      .slice(-100)
      .replace(/[^\p{L}\p{N}._-]+/gu, "-")
      .replace(/^[.-]+/, "") || "result";
  return /\.[a-z]\w{0,7}$/i.test(name) ? name : `${name}.${extension}`;
}

function binaryPart(title: string, stem: string, mimeType: string, base64: string): ContentPart {
  const subtype = /\/([a-z\d]{2,5})\b(?!-)/i.exec(mimeType)?.[1];
  const extension = subtype === "plain" ? "txt" : (subtype ?? "bin");
  return { title, fileName: withExtension(stem, extension), mimeType, base64 };
}

function ownParts(block: ContentBlock): ContentPart[] {
  switch (block.type) {
    case "text":
    case "resource_link":
      return [];
    case "image":
    case "audio":
      return [binaryPart(block.mimeType, block.type, block.mimeType, block.data)];
    case "resource": {
      const { uri, text = "", blob, mimeType = "application/octet-stream" } = block;
      const stem = uri.split("/").at(-1) ?? "";
      return [blob === undefined ? textPart(uri, stem, text) : binaryPart(uri, stem, mimeType, blob)];
    }
    case "unknown":
      return [textPart("Unknown content", "content", JSON.stringify(block.raw, null, 2))];
  }
}

/** Never empty. Texts make one part, since many servers send a list as one text for each item. */
export function partsOf({ blocks, structured }: Content): ContentPart[] {
  const texts = blocks.flatMap((block) => (block.type === "text" ? [block.text] : []));
  const links = blocks.flatMap((block) => (block.type === "resource_link" ? [JSON.stringify(block)] : []));
  const parts = [
    texts.length > 0 ? [textPart("Text", "result", texts.join("\n"))] : [],
    blocks.flatMap(ownParts),
    links.length > 0 ? [textPart("Links", "links", links.join("\n"))] : [],
    structured === undefined ? [] : [textPart("Structured content", "result", JSON.stringify(structured, null, 2))],
  ].flat();
  return parts.length > 0 ? parts : [textPart("Text", "result", "")];
}

/** Some servers send text as a blob. Null when it is not text after all. */
export function decodeText(mimeType: string, base64: string): string | null {
  if (!/^(text\/|application\/json)/i.test(mimeType)) return null;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.fromBase64(base64));
  } catch {
    return null;
  }
}
