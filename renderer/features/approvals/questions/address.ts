export interface Address {
  /** These three make up the whole address, as a browser would read it. */
  beforeHost: string;
  host: string;
  afterHost: string;
  warnings: string[];
}

/** The host is in ASCII, so that a look-alike name gives itself away. */
export function examineAddress(address: string): Address {
  const { href, protocol, username, password, host, hostname } = new URL(address);
  const hasUser = username !== "" || password !== "";
  const start = hasUser ? href.indexOf("@") + 1 : `${protocol}//`.length;
  const warnings = [
    hostname.split(".").some((label) => label.startsWith("xn--")) &&
      "The domain has letters outside plain English (Punycode), which can imitate a name that you know.",
    protocol === "http:" && "The connection is plain http, so what you enter on the page is not encrypted.",
    hasUser && "The part before the @ is not the site, although it may look like one.",
  ].filter((warning) => warning !== false);
  return { beforeHost: href.slice(0, start), host, afterHost: href.slice(start + host.length), warnings };
}
