import type { Decision } from "../../../shared/call.ts";
import { fingerprint } from "../fingerprint.ts";
import type { StoredCall } from "../store/calls.ts";
import { checkArguments, parseArguments } from "./arguments.ts";
import { applyRuling, rule } from "./proposal.ts";
import type { Services } from "./services.ts";

async function changesFor(call: StoredCall, decision: Decision): Promise<Partial<StoredCall>> {
  if (decision.action === "deny") {
    const problem = { kind: "denied", message: decision.note?.trim() ?? "" } as const;
    return { status: "denied", decidedBy: "person", reason: "You denied this call.", problem, finishedAt: Date.now() };
  }
  const reason = decision.scope === "chat" ? "You allowed this tool for this chat." : "You allowed this call.";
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

function releaseWaiting(services: Services, chatId: string): void {
  const { store } = services;
  for (const call of store.calls.waiting().filter((it) => it.chatId === chatId)) {
    const ruling = rule(services, call);
    if (ruling.action === "allow") store.calls.advance(call.id, "awaiting_approval", applyRuling(ruling));
  }
}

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
  const changes = await changesFor(call, decision);
  if (decision.action === "allow" && call.status === "awaiting_approval") await signInFor(services, call);
  return () => {
    const { chatId } = call;
    if (!store.calls.advance(callId, "awaiting_approval", changes)) {
      throw new Error(`This call is already decided: it is ${store.calls.get(callId).status.replace("_", " ")}.`);
    }
    if (!chatId) return null;
    if (decision.action === "allow" && decision.scope === "chat") {
      store.grants.add(call);
      releaseWaiting(services, chatId);
    }
    return call.messageId || store.calls.unfinished(chatId).some(({ status }) => status === "approved") ? chatId : null;
  };
}
