import type { Allowance, Decision } from "../../../../shared/call.ts";
import { grantsMore } from "../../../../shared/call.ts";
import { fingerprint } from "../../fingerprint.ts";
import type { StoredCall } from "../../store/calls.ts";
import type { Services } from "../services.ts";
import { checkArguments, parseArguments } from "./arguments.ts";
import { applyRuling, objectionTo, rule } from "./ruling.ts";

/**
 * Checks a decision, and returns what commits it and names the chat whose turn can then go on.
 * A call is decided once, however many clicks or processes try.
 */
export async function prepareDecision(
  services: Services,
  callId: string,
  decision: Decision,
): Promise<() => string | null> {
  const { store, config } = services;
  const call = store.calls.get(callId);
  const changes = await changesFor(call, decision);
  if (decision.action === "allow" && call.status === "awaiting_approval") {
    config.catchUp();
    // Unedited, such a call is denied when it is about to be sent. Edited, it can still be put right.
    const objection = changes.arguments && objectionTo(services, { ...call, ...changes });
    if (objection) throw new Error(objection.reason);
    await signInFor(services, call);
    grantAlways(services, call, decision);
  }
  return () => {
    const { chatId, server } = call;
    if (!store.calls.advance(callId, "awaiting_approval", changes)) {
      throw new Error(`This call is already decided. Its status is "${store.calls.get(callId).status}".`);
    }
    if (!chatId || !server) return null;
    if (!grantsMore(decision)) return call.messageId ? chatId : null;
    if (decision.scope === "chat") store.grants.add(call);
    for (const from of decision.chatSources ?? []) store.grants.addFlow(chatId, { from, to: server });
    return ruleOnWaiting(services, chatId) || call.messageId ? chatId : null;
  };
}

async function changesFor(call: StoredCall, decision: Decision): Promise<Partial<StoredCall>> {
  if (decision.action === "deny") {
    const problem = { kind: "denied", message: decision.note?.trim() ?? "" } as const;
    return { status: "denied", decidedBy: "person", reason: "You denied this call.", problem, finishedAt: Date.now() };
  }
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

/** Rules anew on the waiting calls of a chat, or on those outside any. Returns whether that lets its turn go on. */
export function ruleOnWaiting(services: Services, chatId: string | null): boolean {
  const { store } = services;
  const open = store.calls
    .waiting()
    .filter((call) => call.chatId === chatId && call.status === "awaiting_approval" && !call.problem);
  const rulings = open.map((call) => ({ call, ruling: rule(services, call) }));
  for (const { call, ruling } of rulings) store.calls.advance(call.id, "awaiting_approval", applyRuling(ruling));
  return rulings.some(({ call, ruling }) => call.messageId && ruling.action !== "ask");
}
