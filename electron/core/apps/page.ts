import { messageOf } from "../../../shared/errors.ts";
import { isJsonObject, type Json, type JsonObject, optionalText } from "../../../shared/json.ts";
import type { Servers } from "../mcp/connection/servers.ts";
import type { Store } from "../store/store.ts";
import type { AppPage } from "../store/tables.ts";
import { declaredDomains } from "./domains.ts";

const MEDIA_TYPE = "text/html;profile=mcp-app";
const MAX_MEGABYTES = 8;

function objectAt(parent: Json | undefined, key: string): JsonObject {
  const value = isJsonObject(parent) ? parent[key] : undefined;
  return isJsonObject(value) ? value : {};
}

function htmlOf({ text, blob }: JsonObject): string {
  if (typeof text === "string") return text;
  if (typeof blob !== "string") return "";
  if (/[^\w+/=\s-]/.test(blob)) throw new Error("The server sent it as a blob that is not base64.");
  return Buffer.from(blob, "base64").toString();
}

/** Reads the result of `resources/read`, or throws the reason why it is no view. */
function pageOf(uri: string, { contents }: JsonObject): AppPage {
  const items = [contents ?? []].flat().filter(isJsonObject);
  const item = items.find((candidate) => candidate.uri === uri) ?? items[0];
  if (!item) throw new Error("The server sent no content for it.");
  const type = optionalText(item.mimeType)?.slice(0, 100);
  if (type?.toLowerCase().replace(/[\s"]|;\s*charset=[^;]*/g, "") !== MEDIA_TYPE) {
    throw new Error(`The server sent ${type ?? "no media type"}, and a view must be ${MEDIA_TYPE}.`);
  }
  const html = htmlOf(item);
  if (html.trim() === "") throw new Error("The server sent an empty page.");
  if (Buffer.byteLength(html) > MAX_MEGABYTES * 1_000_000) {
    throw new Error(`Its page is larger than the limit of ${MAX_MEGABYTES} MB.`);
  }
  const { csp, availableDisplayModes: modes } = objectAt(item._meta, "ui");
  const displayModes = Array.isArray(modes) ? modes.filter((mode) => typeof mode === "string") : null;
  return { html, ...declaredDomains(csp), displayModes };
}

export async function readResource(servers: Servers, server: string, uri: string): Promise<JsonObject> {
  return (await servers.get(server).ready()).resourcesAndPrompts.readRawResource(uri);
}

/** The server's current page. The last one is kept, and stands in while the server is starting, down or removed. */
export async function loadPage(store: Store, servers: Servers, server: string, uri: string): Promise<AppPage> {
  if (!uri.startsWith("ui://")) throw new Error("Its address does not start with ui://.");
  const standIn = servers.find(server)?.status === "ready" ? undefined : store.appPages.get(server, uri);
  if (standIn) return standIn;

  let result: JsonObject;
  try {
    result = await readResource(servers, server, uri);
  } catch (error) {
    const kept = store.appPages.get(server, uri);
    if (kept) return kept;
    throw new Error(`Foyer could not read ${uri}: ${messageOf(error)}`);
  }
  const page = pageOf(uri, result);
  store.appPages.put({ server, uri, ...page });
  return page;
}
