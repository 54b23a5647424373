import { fingerprint } from "../base/fingerprint.ts";

// The strictest provider's limits serve for all, so that a chat can change provider.
const MAX_LENGTH = 63;
const HASH_LENGTH = 8;

export function legalName(name: string): string {
  return name
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![a-zA-Z_])/, "_")
    .slice(0, MAX_LENGTH);
}

interface Pair {
  server: string;
  tool: string;
}

/** A long name loses the server's end rather than the tool's, which says what it does. */
function hashedName({ server, tool }: Pair, attempt: number): string {
  const room = MAX_LENGTH - HASH_LENGTH - 1;
  const stem = legalName(`${server.slice(0, Math.max(12, room - tool.length - 2))}__${tool}`).slice(0, room);
  return `${stem}_${fingerprint([server, tool, attempt]).slice(0, HASH_LENGTH)}`;
}

/** `SERVER__TOOL` for each pair, changed only where limits or a collision demand it, whatever the pairs' order. */
export function toolNames(pairs: Pair[]): string[] {
  const exact = pairs.map(({ server, tool }) => `${server}__${tool}`);
  const plain = exact.map(legalName);
  const rivals = Map.groupBy(pairs.keys(), (index) => plain[index]);
  const isUnchanged = (index: number): boolean => plain[index] === exact[index];

  const names = plain.map((name, index) => {
    const others = (rivals.get(name) ?? []).filter((other) => other !== index);
    const hasClaim = isUnchanged(index)
      ? !others.some(isUnchanged)
      : others.length === 0 && (exact[index] ?? "").length < MAX_LENGTH;
    return hasClaim ? name : "";
  });

  // A server can give a tool the very name that another's hash yields.
  const taken = new Set(names);
  const unnamed = [...pairs.entries()].filter(([index]) => !names[index]);
  const sortKey = ({ server, tool }: Pair): string => JSON.stringify([server, tool]);
  for (const [index, pair] of unnamed.sort(([, a], [, b]) => (sortKey(a) < sortKey(b) ? -1 : 1))) {
    let name = "";
    for (let attempt = 0; !name || taken.has(name); attempt++) name = hashedName(pair, attempt);
    taken.add(name);
    names[index] = name;
  }
  return names;
}
