import type { Call, Decision } from "../../shared/call.ts";
import { request } from "../bridge/request.ts";
import { cancelSignIn, unlessCancelled } from "../sign-in/browser.ts";
import { setEdit } from "./store.ts";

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
  }

  if (server && decision.action === "allow") {
    awaitingConsent.add(call.id);
    return unlessCancelled(server, send).finally(() => awaitingConsent.delete(call.id));
  }
  if (server && awaitingConsent.has(call.id)) await cancelSignIn(server);
  await send();
  return true;
}

/** Calls that need a sign-in go one by one: a second sign-in would replace the first, which may cover them all. */
export async function decideAll(calls: Call[], decision: Decision): Promise<void> {
  await Promise.all(calls.filter((call) => !serverToSignIn(call)).map((call) => decide(call, decision)));
  for (const call of calls.filter(serverToSignIn)) if (!(await decide(call, decision))) return;
}
