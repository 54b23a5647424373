import { shell } from "electron";
import { destinationOf } from "../../shared/destination.ts";

/** The one way that an address reaches the operating system. */
export async function openLink(address: string): Promise<void> {
  const destination = destinationOf(address);
  if (!destination) throw new Error("Foyer opens only https, http and mailto links.");
  await shell.openExternal(destination.url);
}
