const OPENABLE = new Set(["https:", "http:", "mailto:"]);

export interface Destination {
  url: string;
  /** Where the link leads, in ASCII so that a look-alike name gives itself away. */
  place: string;
}

/** Null for an address that Foyer would refuse to open. */
export function destinationOf(address: string): Destination | null {
  const url = URL.parse(address);
  if (!url || !OPENABLE.has(url.protocol)) return null;
  return { url: url.href, place: url.protocol === "mailto:" ? url.pathname : url.host };
}

/** Whether a link's own words already say truly where it leads. */
export function labelTellsPlace(label: string, { place }: Destination): boolean {
  const withoutScheme = label.replace(/^(https?:\/\/|mailto:)/, "");
  return withoutScheme === place || withoutScheme.startsWith(`${place}/`);
}
