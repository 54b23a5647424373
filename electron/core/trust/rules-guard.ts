import { statSync } from "node:fs";
import { rounded } from "../../../shared/json.ts";
import { describeFlow, describeRule } from "../../../shared/rule-text.ts";
import type { Change, Rule, Rules } from "../../../shared/trust.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { Author, Guard } from "../config/config-file.ts";
import { parseDocument } from "../config/jsonc.ts";
import { changedRules, NO_RULES, type RulesChange } from "../config/rules-file.ts";
import { addsAllowance, allowsMore, restrictionsIn } from "../policy/widening.ts";
import type { Store } from "../store/store.ts";
import { ONLY } from "../store/tables.ts";
import { locate } from "./locate.ts";

/** Enough for an editor to save, or for git to switch branches. A file that stays away longer was meant to go. */
const MOMENT_MS = 60_000;

function asText({ rules, flows }: Rules): string {
  return [...rules.map(describeRule), ...flows.map(describeFlow)].join("\n");
}

/** An earlier Foyer accepted long numbers rounded. Such a rule would allow a neighbour of the id that the file names. */
function roundedAllowances({ rules }: Rules): Rule[] {
  const written = new Set(rules.map((rule) => JSON.stringify(rule)));
  return rules
    .filter(({ action }) => action === "allow")
    .map((rule) => JSON.stringify(rounded(rule)))
    .filter((text) => !written.has(text))
    .map((text) => JSON.parse(text));
}

/** Holds back an outside edit of rules.json that allows more. What was last accepted is kept in the database. */
export class RulesGuard implements Guard<Rules> {
  readonly transaction: Store["transaction"];
  readonly #store: Store;
  readonly #path: string;
  #held: { accepted: Rules; written: Rules } | undefined;

  constructor(store: Store, path: string) {
    this.#path = path;
    this.#store = store;
    this.transaction = store.transaction;
  }

  #accepted(): Rules | undefined {
    const row = this.#store.acceptedRules.get(ONLY);
    return row && { rules: row.rules, flows: row.flows };
  }

  #setAccepted(rules: Rules): void {
    this.#store.acceptedRules.put({ id: ONLY, ...rules });
  }

  vet(written: Rules | undefined, _author: Author, text: string): Rules {
    if (!written) return this.#judge(undefined);
    const isBlank = written.rules.length + written.flows.length === 0 && !parseDocument(text);
    const since = this.#store.blankRules.get(ONLY)?.since;
    // No Foyer may have been running when the file came back, so that time is the file's own, which cannot be set.
    const until = (!isBlank && statSync(this.#path, { throwIfNoEntry: false })?.ctimeMs) || Date.now();
    if (since !== undefined && until - since > MOMENT_MS) this.#judge(NO_RULES);
    if (!isBlank) this.#store.blankRules.delete(ONLY);
    else if (since === undefined) this.#store.blankRules.put({ id: ONLY, since: until });
    return this.#judge(written, isBlank);
  }

  /** What a blank file revokes stays accepted for the moment, though it does not apply. */
  #judge(written: Rules | undefined, isBlank = false): Rules {
    const remembered = this.#accepted();
    const accepted = remembered ?? written ?? NO_RULES;
    this.#held = written && allowsMore(written, accepted, locate) ? { accepted, written } : undefined;
    const kept = written && !this.#held ? written : accepted;
    if (!isBlank || !remembered) this.#setAccepted(kept);
    if (!written || !this.#held) return kept;
    // Restrictions of both versions hold. An edit that only lifts some need not wait to revoke what it revokes.
    const [base, other] = addsAllowance(written, accepted, locate) ? [accepted, written] : [written, accepted];
    return changedRules(base, {
      add: { rules: restrictionsIn(other), flows: [] },
      remove: { rules: roundedAllowances(written), flows: [] },
    });
  }

  /** Accepts the person's own change, and nothing else that the file may hold. */
  amend(change: RulesChange): void {
    this.#setAccepted(changedRules(this.#accepted() ?? NO_RULES, change));
  }

  changes(): Change[] {
    if (!this.#held) return [];
    const { accepted, written } = this.#held;
    const texts = { before: asText(accepted), after: asText(written) };
    return [{ id: fingerprint(written), kind: "rules", server: null, name: "rules.json", ...texts }];
  }

  accept(): void {
    if (this.#held) this.#setAccepted(this.#held.written);
  }
}
