import { isScript, messageIdOf, scriptIdOf } from "../../../shared/call.ts";
import { REHEARSAL_NOTES } from "../../../shared/call-labels.ts";
import { fingerprintOnce } from "../base/fingerprint.ts";
import type { Ruling, Situation } from "../policy/decide.ts";
import { decide, flowGrants, restriction } from "../policy/decide.ts";
import { effectOf } from "../policy/effect.ts";
import type { Scope } from "../scope/scope.ts";
import type { CallChanges, ServerCall, StoredCall } from "../store/calls.ts";
import { isServerCall } from "../store/calls.ts";
import type { Store } from "../store/store.ts";
import { locate } from "../trust/locate.ts";
import type { Trust } from "../trust/trust.ts";
import { computes, ownTool } from "./own-tools/own-tools.ts";
import { runScriptTool } from "./own-tools/run-script.ts";
import { fellIntoDoubt, Repeats } from "./repeats.ts";

/** The turn's prefix may still offer them. */
export const NO_COMPUTING: Ruling = {
  action: "deny",
  decidedBy: "rule",
  reason: "SQL and scripts are switched off in Settings.",
};

/** The warning of a call that Foyer read from an answer's text. */
export const WRITTEN_AS_TEXT = "This call was written as text.";

/** In a rehearsal, what becomes of a call that is not confirmed as only reading. `ruling` is that of a real run. */
function heldBack({ job }: Scope, call: ServerCall, ruling: Ruling): Ruling | undefined {
  if (!job?.isRehearsal || ruling.action === "deny") return undefined;
  const { target, definition } = call;
  const isConfirmed = job.reads.some(
    (read) => read.server === target.server && definition && read.definition === fingerprintOnce(definition),
  );
  // Not even a confirmed tool is sent a statement that writes.
  const seemsToRead = definition && effectOf(definition, call.arguments, isConfirmed ? "read" : null) === "read";
  if (isConfirmed && seemsToRead) return undefined;
  const sentences = [
    REHEARSAL_NOTES.heldBack,
    seemsToRead && REHEARSAL_NOTES.unconfirmed,
    ruling.action === "allow" ? REHEARSAL_NOTES.wouldSend : `${REHEARSAL_NOTES.wouldWait} ${ruling.reason}`,
  ];
  return { action: "deny", decidedBy: "foyer", reason: sentences.filter(Boolean).join(" ") };
}

export function applyRuling(ruling: Ruling): CallChanges {
  const { reason } = ruling;
  if (ruling.action === "ask") return { status: "awaiting_approval", decidedBy: null, reason };
  const { decidedBy } = ruling;
  if (ruling.action === "allow") return { status: "approved", decidedBy, reason, problem: null };
  // Foyer itself refuses a call only in a rehearsal.
  const kind = decidedBy === "foyer" ? "rehearsed" : "denied";
  return { status: "denied", decidedBy, reason, problem: { kind, message: reason }, finishedAt: Date.now() };
}

/** Gathers the facts of a call and puts them to the policy. Use it inside the transaction that acts on the ruling. */
export class Rulings {
  readonly #store: Store;
  readonly #trust: Trust;

  constructor(store: Store, trust: Trust) {
    this.#store = store;
    this.#trust = trust;
  }

  /** Without repeats, which only a whole ruling looks up. */
  situationOf(scope: Scope, call: ServerCall): Situation {
    const { server } = call.target;
    const [change] = call.definition ? this.#trust.changesTo(server, call.definition) : [];
    const scriptId = scriptIdOf(call);
    return {
      ...scope,
      call: { ...call, server, typed: () => (call.chatId ? this.#store.messages.typed(call.chatId) : []) },
      locate,
      hasChatGrant: scope.grants.some(
        (grant) => grant.server === server && grant.tool === call.tool && grant.fingerprint === call.fingerprint,
      ),
      hasScriptGrant: scriptId !== null && this.#store.scripts.isGranted(scriptId, { ...call, server }),
      isConfirmedRead: (scope.project?.reads ?? []).some(
        (read) =>
          read.server === server &&
          read.tool === call.tool &&
          call.definition !== null &&
          read.definition === fingerprintOnce(call.definition),
      ),
      changed: change ? (change.kind === "tool" ? "tool" : "instructions") : null,
      isWrittenAsText: call.warnings.includes(WRITTEN_AS_TEXT),
      repeatsUnknownOutcome: false,
      repeatsOtherBranch: false,
    };
  }

  /** Calls that are ruled on together share their `repeats`. */
  rule(scope: Scope, call: StoredCall, repeats = new Repeats(this.#store, call.chatId)): Ruling {
    if (!isServerCall(call)) {
      const { reason } = isScript(call) ? runScriptTool : ownTool(call.tool);
      return this.objectionTo(scope, call) ?? { action: "allow", decidedBy: "foyer", reason };
    }
    const ruling = decide({
      ...this.situationOf(scope, call),
      repeatsUnknownOutcome: repeats.isInDoubt(call),
      repeatsOtherBranch: repeats.isOnOtherBranch(call),
    });
    return heldBack(scope, call, ruling) ?? ruling;
  }

  /** What now stands in the way of a call that was allowed. Only a deny rule overrules a person. */
  objectionTo(scope: Scope, call: StoredCall): Ruling | undefined {
    if (!isServerCall(call)) return computes(call.tool) && !scope.compute ? NO_COMPUTING : undefined;
    const situation = this.situationOf(scope, call);
    const rehearsed = scope.job?.isRehearsal && heldBack(scope, call, decide(situation));
    if (rehearsed) return rehearsed;
    const isPersons = call.decidedBy === "person";
    // Other branches are as they were at the first ruling, since a running chat cannot change its branch.
    const ruling = isPersons
      ? restriction(situation)
      : decide({ ...situation, repeatsUnknownOutcome: fellIntoDoubt(this.#store, call) });
    return ruling?.action === "deny" || (ruling?.action === "ask" && !isPersons) ? ruling : undefined;
  }

  /** For the audit. When a call is sent, the person has let through what nothing else did. A denial refuses just that. */
  recordOf(scope: Scope, call: ServerCall, outcome: "sent" | "denied"): Pick<StoredCall, "project" | "flows"> {
    const grants = [...flowGrants(this.situationOf(scope, call))];
    const flows =
      outcome === "sent"
        ? grants.map(([from, grant]) => ({ from, grantedBy: grant ?? "person" }))
        : grants.flatMap(([from, grant]) => (grant ? [] : { from, grantedBy: null }));
    return { project: scope.project?.name ?? null, flows };
  }

  /** Stores new calls of one chat, each with its ruling unless it was refused already. */
  add(scope: Scope, calls: StoredCall[]): void {
    const repeats = new Repeats(this.#store, calls[0]?.chatId ?? null);
    for (const call of calls) {
      const ruled = !call.finishedAt && applyRuling(this.rule(scope, call, repeats));
      this.#store.calls.add({ ...call, ...ruled, project: scope.project?.name ?? null });
    }
  }

  /**
   * Rules anew on the waiting calls of a chat, or on those outside any, or `only` on one of them. A call with a draft is
   * left to the person. Returns whether the chat's turn can then go on.
   */
  reconsider(scope: Scope, chatId: string | null, only?: string): boolean {
    const { calls } = this.#store;
    const repeats = new Repeats(this.#store, chatId);
    const open = calls.openToRuling(chatId).filter(({ id }) => id === (only ?? id));
    const rulings = open.map((call) => ({ call, ruling: this.rule(scope, call, repeats) }));
    for (const { call, ruling } of rulings) {
      if (ruling.action !== "ask" || ruling.reason !== call.reason)
        calls.advance(call.id, "awaiting_approval", applyRuling(ruling));
    }
    return rulings.some(({ call, ruling }) => messageIdOf(call) !== null && ruling.action !== "ask");
  }
}
