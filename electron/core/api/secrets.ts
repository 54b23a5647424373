import type { SecretsStatus, StoredSecret } from "../../../shared/settings.ts";
import type { Host } from "../host.ts";

/** The values behind `${secret:NAME}`. None of them ever goes back to a front end. */
export class SecretsApi {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  status(): Promise<SecretsStatus> {
    return this.#host.secrets.status();
  }

  /** The explicit choice of a private file, where there is no keychain. */
  useFile(): Promise<void> {
    return this.#host.secrets.chooseFile();
  }

  /** Where a secret would be kept. Rejects when there is no such place. */
  async place(): Promise<"keychain" | "file"> {
    return (await this.#host.secrets.requireStore()) ? "keychain" : "file";
  }

  list(): Promise<StoredSecret[]> {
    return this.#host.homeSecrets.list();
  }

  /** Those that the servers refer to, and that are not stored. */
  async missingFor(servers: string[]): Promise<string[]> {
    const names = [...new Set(servers.flatMap((server) => this.#host.servers.find(server)?.describe().secrets ?? []))];
    const values = await Promise.all(names.map((name) => this.#host.secrets.get(name)));
    return names.filter((_, index) => values[index] === undefined);
  }

  /** Restarts the servers that refer to it, as `remove` does. */
  set(name: string, value: string): Promise<void> {
    return this.#host.homeSecrets.set(name, value);
  }

  /** Returns whether there was such a secret. */
  remove(name: string): Promise<boolean> {
    return this.#host.homeSecrets.remove(name);
  }
}
