import type { ConfigFile } from "../config/config-file.ts";
import type { Settings } from "../config/settings.ts";
import type { Events } from "../base/events.ts";
import type { Masker } from "../base/masker.ts";
import type { Servers } from "../mcp/connection/servers.ts";
import type { Models } from "../models/models.ts";
import type { Store } from "../store/store.ts";
import type { GuardedFiles } from "../trust/guarded-files.ts";
import type { Trust } from "../trust/trust.ts";

export interface Services {
  store: Store;
  servers: Servers;
  models: Models;
  events: Events;
  masker: Masker;
  settings: ConfigFile<Settings>;
  config: GuardedFiles;
  trust: Trust;
  /** `--allow` patterns, which last as long as this process. */
  allowed: string[];
}
