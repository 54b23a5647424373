import { fingerprint } from "../fingerprint.ts";

// The strictest provider's limits serve for all, so that a chat can change provider.
const MAX_LENGTH = 63;
const HASH_LENGTH = 8;

export function legalName(name: string): string {
  return name
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![a-zA-Z_])/, "_")
    .slice(0, MAX_LENGTH);
}

/** `SERVER__TOOL` for each pair, changed only where limits or a collision demand it, whatever the pairs' order. */
export function toolNames(pairs: { server: string; tool: string }[]): string[] {
  const exact = pairs.map(({ server, tool }) => `${server}__${tool}`);
  const plain = exact.map(legalName);
  const rivals = Map.groupBy(pairs.keys(), (index) => plain[index]);
  const isUnchanged = (index: number): boolean => plain[index] === exact[index];

  return pairs.map((pair, index) => {
    const name = plain[index] ?? "";
    const others = (rivals.get(name) ?? []).filter((other) => other !== index);
    const hasClaim = isUnchanged(index)
      ? !others.some(isUnchanged)
      : others.length === 0 && (exact[index] ?? "").length < MAX_LENGTH;
    if (hasClaim) return name;
    // A long name loses the server's end rather than the tool's, which says what it does.
    const room = MAX_LENGTH - HASH_LENGTH - 1;
    const server = pair.server.slice(0, Math.max(12, room - pair.tool.length - 2));
    return `${legalName(`${server}__${pair.tool}`).slice(0, room)}_${fingerprint([pair.server, pair.tool]).slice(0, HASH_LENGTH)}`;
  });
}
