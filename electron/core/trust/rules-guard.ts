import { describeFlow, describeRule } from "../../../shared/rule-text.ts";
import type { Change, Rules } from "../../../shared/trust.ts";
import type { Guard } from "../config/config-file.ts";
import { changedRules, NO_RULES, type RulesChange } from "../config/rules-file.ts";
import { fingerprint } from "../fingerprint.ts";
import { addsAllowance, allowsMore } from "../policy/widening.ts";
import type { Store } from "../store/store.ts";
import { locate } from "./locate.ts";

const KEY = "accepted:rules";

function asText({ rules, flows }: Rules): string {
  return [...rules.map(describeRule), ...flows.map(describeFlow)].join("\n");
}

/** Holds back an outside edit of rules.json that allows more. What was last accepted is kept in the database. */
export class RulesGuard implements Guard<Rules> {
  readonly transaction: Store["transaction"];
  readonly #memory: Store["memory"];
  #held: { accepted: Rules; written: Rules } | undefined;

  constructor({ memory, transaction }: Store) {
    this.#memory = memory;
    this.transaction = transaction;
  }

  vet(written: Rules | undefined): Rules {
    const accepted = this.#memory.get<Rules>(KEY) ?? written ?? NO_RULES;
    this.#held = written && allowsMore(written, accepted, locate) ? { accepted, written } : undefined;
    const kept = written && !this.#held ? written : accepted;
    this.#memory.set(KEY, kept);
    if (!written || !this.#held) return kept;
    // Restrictions of both versions hold. An edit that only lifts some need not wait to revoke what it revokes.
    const [base, other] = addsAllowance(written, accepted, locate) ? [accepted, written] : [written, accepted];
    return changedRules(base, { add: { rules: other.rules.filter(({ action }) => action !== "allow"), flows: [] } });
  }

  /** Accepts the person's own change, and nothing else that the file may hold. */
  amend(change: RulesChange): void {
    this.#memory.set(KEY, changedRules(this.#memory.get<Rules>(KEY) ?? NO_RULES, change));
  }

  changes(): Change[] {
    if (!this.#held) return [];
    const { accepted, written } = this.#held;
    const texts = { before: asText(accepted), after: asText(written) };
    return [{ id: fingerprint(written), kind: "rules", server: null, name: "rules.json", ...texts }];
  }

  accept(): void {
    if (this.#held) this.#memory.set(KEY, this.#held.written);
  }
}
