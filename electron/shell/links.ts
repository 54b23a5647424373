import { shell } from "electron";

/** The one way that an address reaches the operating system. */
export async function openLink(address: string): Promise<void> {
  const url = URL.parse(address);
  if (!url || !["https:", "http:", "mailto:"].includes(url.protocol)) {
    throw new Error("Foyer opens only https, http and mailto links.");
  }
  await shell.openExternal(url.href);
}
