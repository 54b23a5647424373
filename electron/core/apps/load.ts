import { messageOf } from "../../../shared/errors.ts";
import type { JsonObject } from "../../../shared/json.ts";
import type { Servers } from "../mcp/connection/servers.ts";
import type { Store } from "../store/store.ts";
import type { AppPage } from "../store/tables.ts";
import { pageOf } from "./page.ts";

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
