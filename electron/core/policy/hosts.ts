import { wildcard } from "../base/wildcard.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"];

export interface Host {
  name: string;
  /** Empty when the address has none, and its scheme's is not known. */
  port: string;
}

function normalHost(authority: string): string | undefined {
  return URL.parse(`http://${authority}`)?.hostname.replace(/\.$/, "");
}

/** Null for an address without a host, or one that URL parsers are known to read differently. */
export function hostOf(address: string): Host | null {
  const [, authority = ""] = /^[a-z][a-z\d+.-]*:\/\/([^/?#]+)/i.exec(address) ?? [];
  const url = URL.parse(address);
  const name = url && normalHost(url.host);
  if (!name || !authority || /[\\\s\p{Cc},]|@.*@/u.test(authority)) return null;
  const defaultPort = { "http:": "80", "https:": "443", "ws:": "80", "wss:": "443" }[url.protocol] ?? "";
  return { name, port: url.port || defaultPort };
}

function portIn(pattern: string): string | undefined {
  return /:(\d+)$/.exec(pattern)?.[1];
}

/** Undefined for a pattern that is no host. */
export function hostTest(pattern: string): ((host: Host) => boolean) | undefined {
  const [name, port] = [normalHost(pattern), portIn(pattern)];
  if (!name) return undefined;
  const fitsName = wildcard(name);
  return (host) => fitsName(host.name) && (port === undefined || port === host.port);
}

/** A host's names, each after a dot: its own, and the others that lead to the same machine. */
export function aliasesOf({ name }: Host): string[] {
  const [, high, low = ""] = /^\[::ffff:(\w+):(\w+)\]$/.exec(name) ?? [];
  const plain = (high && normalHost(`0x${high}${low.padStart(4, "0")}`)) || name;
  return [plain, ...(LOOPBACK.includes(plain) ? LOOPBACK : [])].map((it) => `.${it}`);
}

/** `example.com`, `.example.com` and `*.example.com` are each often meant for the domain and all that is below it. */
export function hostResemblance(pattern: string): (aliases: string[], port: string) => boolean {
  const wanted = portIn(pattern);
  const tests = (normalHost(pattern) ?? "").split(/[,;]/).map((it) => wildcard(`*.${it.replace(/^\*?\./, "")}`));
  return (aliases, port) =>
    (wanted === undefined || port === "" || Number(port) === Number(wanted)) &&
    tests.some((test) => aliases.some(test));
}
