import type { Chat, Switch } from "./chat.ts";

/** A narrowed chat's switches, with one for each of `servers` that it has not met. */
export function chatSwitches(chat: Pick<Chat, "switchedOff" | "knownServers">, servers: string[]): Switch[] {
  const { switchedOff, knownServers } = chat;
  const isOff = (name: string): boolean => switchedOff.some(({ server, tool }) => server === name && tool === null);
  const unmet = knownServers ? servers.filter((name) => !knownServers.includes(name) && !isOff(name)) : [];
  return [...switchedOff, ...unmet.map((server) => ({ server, tool: null }))];
}

/** The providers that both limits admit. Null is no limit. */
export function bothAdmit(a: string[] | null = null, b: string[] | null = null): string[] | null {
  return a && b ? a.filter((name) => b.includes(name)) : (a ?? b);
}

export function providerOf(model: string): string {
  return model.split("/", 1)[0] ?? "";
}

/** No list of `providers` is no limit. */
export function admits(providers: string[] | null | undefined, model: string): boolean {
  return providers?.includes(providerOf(model)) ?? true;
}
