import type { RulePreview } from "../../../shared/call.ts";
import type { Change, Rejection, Rule, RuleWarning } from "../../../shared/trust.ts";
import type { RulesChange } from "../config/rules-file.ts";
import type { Host } from "../host.ts";

/** Rules, and changes that wait to be accepted. Whatever allows more releases the calls that waited for it. */
export class TrustApi {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Of the files alone, which needs no server to be running. */
  heldEdits(): Change[] {
    return this.#host.config.changes();
  }

  changes(): Change[] {
    return this.#host.trust.changes();
  }

  warnings(): RuleWarning[] {
    return this.#host.trust.warnings();
  }

  readOnlyRules(server: string): Rule[] {
    return this.#host.trust.readOnlyRules(server);
  }

  /** Returns the chats whose turns go on. */
  accept(ids: string[]): string[] {
    this.#host.trust.accept(ids);
    return this.#host.decisions.releaseWaiting();
  }

  /** Undoes held edits of files. No waiting call is sent because of it. */
  reject(ids: string[]): Rejection[] {
    return this.#host.trust.reject(ids);
  }

  async preview(rules: Rule[]): Promise<RulePreview> {
    const { store, scopes } = this.#host;
    const { previewRules } = await import("../trust/preview.ts");
    return previewRules(store, rules, scopes.of(null).production);
  }

  /** Returns the chats whose turns go on. */
  editRules(change: RulesChange): string[] {
    this.#host.trust.editRules(change);
    return this.#host.decisions.releaseWaiting();
  }
}
