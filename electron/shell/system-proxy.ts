import { session } from "electron";

/** Asks Chromium, which knows the system's settings and PAC scripts. */
export async function systemProxy(url: string): Promise<string> {
  const [, kind, address] =
    /^(PROXY|HTTPS|SOCKS5) ([^;\s]+)/.exec(await session.defaultSession.resolveProxy(url)) ?? [];
  return kind ? `${kind === "PROXY" ? "http" : kind.toLowerCase()}://${address}` : "";
}
