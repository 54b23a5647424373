import type { Call, Decision } from "../../shared/call.ts";
import { grantsMore } from "../../shared/call.ts";
import { request } from "../bridge/request.ts";
import { cancelSignIn, unlessCancelled } from "../sign-in/browser.ts";
import { pick, setEdit } from "./store.ts";

/** Ids of the calls whose approval is waiting for consent in the browser. */
const awaitingConsent = new Set<string>();

/** The server that must be signed in to before this call can run, if any. */
export function serverToSignIn({ server, problem }: Call): string | null {
  return problem?.kind === "needs_sign_in" ? server : null;
}

/** False when the person cancelled the sign-in that the decision led to, which leaves the call waiting. */
export async function decide(call: Call, decision: Decision): Promise<boolean> {
  const server = serverToSignIn(call);
  async function send(): Promise<void> {
    await request("call.decide", { callId: call.id, decision });
    setEdit(call.id, null);
    pick(call.id, null);
  }

  if (server && decision.action === "allow") {
    awaitingConsent.add(call.id);
    return unlessCancelled(server, send).finally(() => awaitingConsent.delete(call.id));
  }
  if (server && awaitingConsent.has(call.id)) await cancelSignIn(server);
  await send();
  return true;
}

/**
 * Calls that need a sign-in go one by one: a second sign-in would replace the first, which may cover them all.
 * So do those that grant more, after the rest, since each may release others, which then need no decision.
 */
export async function decideAll(decisions: { call: Call; decision: Decision }[]): Promise<void> {
  const inTurn = decisions.filter(({ call, decision }) => serverToSignIn(call) || grantsMore(decision));
  await Promise.all(decisions.filter((it) => !inTurn.includes(it)).map(({ call, decision }) => decide(call, decision)));
  for (const { call, decision } of inTurn) {
    if (grantsMore(decision) && !(await stillWaits(call))) await saveGrants(decision);
    else if (!(await decide(call, decision))) return;
  }
}

async function stillWaits({ id }: Call): Promise<boolean> {
  const { calls } = await request("inbox.get", {});
  return calls.some((call) => call.id === id && call.status === "awaiting_approval");
}

/** A released call's changes are accepted and its flows are open, but perhaps not for as long as was picked. */
async function saveGrants(decision: Decision): Promise<void> {
  if (decision.action === "allow" && decision.always) await request("trust.editRules", { add: decision.always });
}
