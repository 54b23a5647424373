import { createHash } from "node:crypto";
import type { WebFrameMain } from "electron";
import type { AppView } from "../core/api/api.ts";
import { isOnOrigins, policyOf } from "../core/api/startup.ts";
import { isPictureUrl } from "./picture-frames.ts";

export const VIEW_SCHEME = "foyer-view";

const shown = new Map<string, { url: URL; view: AppView }>();

/** Gives the view an address. The origin is its call's alone, so what it stores is there when the chat is reopened. */
export function serveView(callId: string, view: AppView): string {
  const host = `v${createHash("sha256").update(callId).digest("hex").slice(0, 32)}`;
  const url = new URL(`${VIEW_SCHEME}://${host}/${view.id}`);
  shown.set(view.id, { url, view });
  return url.href;
}

export function shownView(id: string): AppView {
  const view = shown.get(id)?.view;
  if (!view) throw new Error("This view has been closed.");
  return view;
}

export function closeView(id: string): void {
  shown.get(id)?.view.close();
  shown.delete(id);
}

export function closeAllViews(): void {
  for (const id of shown.keys()) closeView(id);
}

function viewAt(address: string): AppView | undefined {
  return [...shown.values()].find(({ url }) => url.href === address)?.view;
}

/** Goes by origin, which a view cannot change as it can its path. */
function viewAround(frame: WebFrameMain): AppView | undefined {
  if (frame.parent?.parent) return viewAround(frame.parent);
  return [...shown.values()].findLast(({ url }) => frame.origin === `${url.protocol}//${url.host}`)?.view;
}

export function respondWithView(address: string, embedder: string): Response {
  const page = viewAt(address)?.page;
  if (!page) return new Response(null, { status: 404 });
  return new Response(page.html, {
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": `${policyOf(page.domains)}; frame-ancestors ${embedder}`,
      "cache-control": "no-store",
      "x-dns-prefetch-control": "off",
    },
  });
}

/** A frame in Foyer's page loads one view or picture, once. A frame within a view loads what that view declared. */
export function mayNavigate(frame: WebFrameMain, address: string): boolean {
  if (frame.parent?.parent) return isOnOrigins(address, viewAround(frame)?.page.domains.frameDomains ?? []);
  return (isPictureUrl(address) || viewAt(address) !== undefined) && ["", "about:blank"].includes(frame.url);
}

/** The policy again, outside the view's process, and also for embedded pages, which a policy does not bind. */
export function mayRequest(frame: WebFrameMain, address: string): boolean {
  const domains = viewAround(frame)?.page.domains;
  if (!domains) return false;
  const { connectDomains, resourceDomains, frameDomains } = domains;
  return isOnOrigins(address, [...connectDomains, ...resourceDomains, ...frameDomains]);
}
