import { isJsonObject, type Json } from "../../../../shared/json.ts";

const ANNOTATION = "x-mcp-header";
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const DATA_KEYWORDS = new Set(["const", "default", "enum", "examples"]);

/** Why a tool's `x-mcp-header` annotations cannot be honoured. MCP then bars the tool on Streamable HTTP. */
export function headerFault(inputSchema: Json | undefined): string | undefined {
  const seen = new Set<string>();
  const isUsable = (schema: Json | undefined, place: "root" | "property" | "elsewhere"): boolean => {
    if (Array.isArray(schema)) return schema.every((item) => isUsable(item, "elsewhere"));
    if (!isJsonObject(schema)) return true;
    if (ANNOTATION in schema) {
      const header = schema[ANNOTATION];
      if (place !== "property" || typeof header !== "string" || !HEADER_NAME.test(header)) return false;
      if (!["string", "integer", "boolean"].includes(schema.type as string) || seen.has(header.toLowerCase()))
        return false;
      seen.add(header.toLowerCase());
    }
    return Object.entries(schema).every(([keyword, value]) =>
      keyword === "properties" && isJsonObject(value)
        ? Object.values(value).every((property) => isUsable(property, place === "elsewhere" ? place : "property"))
        : DATA_KEYWORDS.has(keyword) || isUsable(value, "elsewhere"),
    );
  };
  return isUsable(inputSchema, "root") ? undefined : `was set aside: its ${ANNOTATION} annotations are not valid`;
}
