import type { Events } from "../base/events.ts";
import type { Masker } from "../base/masker.ts";
import { literalSecrets } from "../config/entry-secrets.ts";
import type { ServersFile } from "../config/servers-file.ts";
import type { LogFile } from "./log-file.ts";
import { describeState, describeTurnError, describeUncaught } from "./wording.ts";

/** Only watches: what an uncaught error then does to the process stays the same. */
export function recordUncaught(log: LogFile): void {
  process.on("uncaughtExceptionMonitor", (error) => log.write(`Uncaught: ${describeUncaught(error)}`));
}

/** What entries hold is added, since the log is written before the masker has read them. */
export function withEntrySecrets(masker: Masker, { servers }: ServersFile): string[] {
  return [
    ...masker.secrets,
    ...servers.flatMap(({ parsed }) => ("entry" in parsed ? literalSecrets(parsed.entry) : [])),
  ];
}

/** Logs each change in a server's state, and each turn that fails. */
export function recordEvents(log: LogFile, events: Events): void {
  let states = new Map<string, string>();
  const running = new Set<string>();

  events.subscribe((event) => {
    if (event.type === "servers") {
      const before = states;
      states = new Map(event.servers.servers.map(({ name, state }) => [name, describeState(state)]));
      for (const [name, state] of states) if (before.get(name) !== state) log.write(`Server ${name}: ${state}`);
      for (const name of before.keys()) if (!states.has(name)) log.write(`Server ${name}: removed`);
    } else if (event.type === "chat") {
      // A failed chat is announced again whenever it is renamed or pinned.
      const { id, status, error } = event.chat;
      if (status === "running") running.add(id);
      else if (running.delete(id) && error) log.write(`Turn failed in chat ${id}, ${describeTurnError(error)}`);
    }
  });
}
