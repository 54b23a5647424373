import { join } from "node:path";
import type { Change, Rules } from "../../../shared/trust.ts";
import { ConfigFile } from "../config/config-file.ts";
import { parseRules, type RulesChange, rulesEdits } from "../config/rules-file.ts";
import { parseServers, type ServersFile } from "../config/servers-file.ts";
import { parseSettings, type Settings } from "../config/settings.ts";
import { prepare } from "../policy/conditions.ts";
import type { Store } from "../store/store.ts";
import { providerEntries, serverEntries } from "./entry-files.ts";
import { EntryGuard } from "./entry-guard.ts";
import { RulesGuard } from "./rules-guard.ts";

export interface Files {
  servers: ConfigFile<ServersFile>;
  settings: ConfigFile<Settings>;
  rules: ConfigFile<Rules>;
}

/** The three files, each behind the guard that keeps a model from granting itself rights through it. */
export class GuardedFiles {
  readonly files: Files;
  readonly #guards: { server: EntryGuard<ServersFile>; provider: EntryGuard<Settings>; rules: RulesGuard };

  constructor(home: string, store: Store) {
    const rulesPath = join(home, "rules.json");
    const guards = {
      server: new EntryGuard(store, serverEntries),
      provider: new EntryGuard(store, providerEntries),
      rules: new RulesGuard(store, rulesPath),
    };
    this.#guards = guards;
    this.files = store.transaction(() => ({
      servers: new ConfigFile(join(home, "servers.json"), parseServers, guards.server),
      settings: new ConfigFile(join(home, "settings.json"), parseSettings, guards.provider),
      rules: new ConfigFile(rulesPath, parseRules, guards.rules),
    }));
    this.files.rules.onChange(() => prepare(this.files.rules.value.rules));
    prepare(this.files.rules.value.rules);
  }

  /** Done before a call is ruled on, before it is sent and before it ends, so that each edit falls on the right side. */
  catchUp(): void {
    // Servers must not stop for a half-saved file, whereas emptied rules must allow nothing from the first moment.
    for (const file of Object.values(this.files))
      if (file.hasChanged({ waitsForSaving: file !== this.files.rules })) file.reload();
  }

  /** For when what is accepted may have changed, though the files have not. */
  reconsider(): void {
    for (const file of Object.values(this.files)) if (!file.problem) file.reload();
  }

  changes(): Change[] {
    return Object.values(this.#guards).flatMap((guard) => guard.changes());
  }

  accept(change: Change): void {
    if (change.kind !== "tool" && change.kind !== "instructions") this.#guards[change.kind].accept(change);
  }

  editRules(change: RulesChange): void {
    this.files.rules.edit(
      (written) => rulesEdits(written, change),
      () => this.#guards.rules.amend(change),
    );
  }
}
