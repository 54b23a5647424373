import type { Allowance, CallDraft, Decision } from "../../../shared/call.ts";
import { grantsMore } from "../../../shared/call.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { StoredCall } from "../store/calls.ts";
import type { Store } from "../store/store.ts";
import type { Services } from "../agent/services.ts";
import { checkArguments, parseArguments } from "./arguments.ts";
import { Repeats } from "./repeats.ts";
import { applyRuling, objectionTo, rule } from "./ruling.ts";
import { shownOf } from "./shown.ts";

/**
 * Checks a decision, and returns what commits it and names the chat whose turn can then go on.
 * A call is decided once, however many clicks or processes try.
 */
export async function prepareDecision(
  services: Services,
  callId: string,
  decision: Decision,
): Promise<() => string | null> {
  const { store } = services;
  const call = store.calls.get(callId);
  const check = (): CallDraft | null => checkStillShown(store, call, decision);
  check();
  const allowed = decision.action === "allow" ? await prepareAllowance(services, call, decision, check) : undefined;
  return () => {
    const { chatId, server } = call;
    const draft = check();
    const note = (decision.action === "deny" ? decision.note : undefined) ?? draft?.note ?? "";
    store.calls.advance(callId, "awaiting_approval", allowed ?? denial(note));
    if (!chatId || !server) return null;
    if (!grantsMore(decision)) return call.messageId ? chatId : null;
    if (decision.scope === "chat") store.grants.add(call);
    for (const from of decision.chatSources ?? []) store.grants.addFlow(chatId, { from, to: server });
    return ruleOnWaiting(services, chatId) || call.messageId ? chatId : null;
  };
}

export function alreadyDecided({ status }: StoredCall): Error {
  return new Error(`This call is already decided. Its status is "${status}".`);
}

/** Throws unless the call still waits as the person saw it, or else as it was first `read`. Returns its draft. */
function checkStillShown({ calls }: Store, read: StoredCall, decision: Decision): CallDraft | null {
  const call = calls.get(read.id);
  if (call.status !== "awaiting_approval") throw alreadyDecided(call);
  const draft = calls.drafts.get(call.id);
  const now = shownOf(call, draft?.edit ?? null);
  const shown = decision.shown ?? { call: shownOf(read, null).call };
  if (shown.call !== now.call || (shown.edit ?? now.edit) !== now.edit)
    throw new Error("This call has changed since it was shown, so nothing was decided. Look at it again.");
  if (draft?.edit && !shown.edit && decision.action === "allow" && decision.editedArguments === undefined)
    throw new Error("This call is being edited, so it was not sent as the model wrote it.");
  return draft;
}

function denial(note: string): Partial<StoredCall> {
  const problem = { kind: "denied", message: note.trim() } as const;
  return { status: "denied", decidedBy: "person", reason: "You denied this call.", problem, finishedAt: Date.now() };
}

/** Does all that must come before the commit, and returns the changes to the call. */
async function prepareAllowance(
  services: Services,
  call: StoredCall,
  decision: Allowance,
  check: () => void,
): Promise<Partial<StoredCall>> {
  const changes = await changesFor(call, decision);
  services.config.catchUp();
  // Unedited, such a call is denied when it is about to be sent. Edited, it can still be put right.
  const objection = changes.arguments && objectionTo(services, { ...call, ...changes });
  if (objection) throw new Error(objection.reason);
  await signInFor(services, call);
  // A sign-in can take minutes, and a decision that is refused must leave no rule behind.
  check();
  grantAlways(services, call, decision);
  return changes;
}

async function changesFor(call: StoredCall, decision: Allowance): Promise<Partial<StoredCall>> {
  const reason = decision.always?.rules.length
    ? "You allowed this call, and made a rule for its like."
    : `You allowed ${decision.scope === "chat" ? "this tool for this chat" : "this call"}.`;
  const allowed = { status: "approved", decidedBy: "person", reason, problem: null } as const;
  if (decision.editedArguments === undefined || !call.definition) return allowed;
  const edited = parseArguments(decision.editedArguments);
  if (fingerprint(edited) === fingerprint(call.arguments)) return allowed;
  const warnings = await checkArguments(call.definition, edited);
  return { ...allowed, warnings, arguments: edited, proposedArguments: call.proposedArguments ?? call.arguments };
}

/** Skipped when a sign-in since, such as for a parallel call, already covers it. Ends when the call stops waiting. */
async function signInFor({ servers, store, events }: Services, { id, server, problem }: StoredCall): Promise<void> {
  if (!server || problem?.kind !== "needs_sign_in") return;
  const { account } = servers.get(server);
  const scopes = problem.scopes ?? [];
  if (await account.covers(scopes)) return;
  const unsubscribe = events.subscribe((event) => {
    if (event.type === "call" && event.call.id === id && store.calls.get(id).finishedAt) account.cancelSignIn();
  });
  await servers.signIn(server, scopes).finally(unsubscribe);
}

/** Comes before the decision is committed, so that a call stays waiting when a file cannot be written. */
function grantAlways({ trust, config }: Services, call: StoredCall, { accepts = [], always }: Allowance): void {
  const shown = call.definition ? trust.changesTo(call.server ?? "", call.definition) : [];
  // A parallel call's dialog may have accepted the same change a moment ago.
  const open = accepts.filter((id) => shown.some((change) => change.id === id));
  if (open.length > 0) trust.accept(open, shown);
  if (always) config.editRules({ add: always });
}

/**
 * Rules anew on the waiting calls of a chat, or on those outside any, or `only` on one of them. A call with a draft is
 * left to the person. Returns whether the chat's turn can then go on.
 */
export function ruleOnWaiting(services: Services, chatId: string | null, only?: string): boolean {
  const { store } = services;
  const repeats = new Repeats(store, chatId);
  const open = store.calls.openToRuling(chatId).filter(({ id }) => id === (only ?? id));
  const rulings = open.map((call) => ({ call, ruling: rule(services, call, repeats) }));
  for (const { call, ruling } of rulings) {
    if (ruling.action !== "ask" || ruling.reason !== call.reason)
      store.calls.advance(call.id, "awaiting_approval", applyRuling(ruling));
  }
  return rulings.some(({ call, ruling }) => call.messageId && ruling.action !== "ask");
}
