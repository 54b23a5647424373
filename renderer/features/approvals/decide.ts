import { type Call, grantsMore, serverOf } from "../../../shared/call.ts";
import type { Request } from "../../../shared/ipc.ts";
import { request } from "../../bridge/request.ts";
import { isWaiting, useInbox } from "../../state/inbox.ts";
import { cancelSignIn, unlessCancelled } from "../../state/sign-in.ts";
import { ensureSaved, forgetDraft, useCallDrafts } from "./drafts.ts";
import { pick } from "./picks.ts";
import type { Reviewed } from "./use-reviews.ts";

type Decision = Request<"call.decide">["decision"];

/** Ids of the calls whose approval is waiting for consent in the browser. */
const awaitingConsent = new Set<string>();

/** The server that must be signed in to before this call can run, if any. */
export function serverToSignIn(call: Call): string | null {
  return call.problem?.kind === "needs_sign_in" ? serverOf(call) : null;
}

export function denialOf({ call, review }: Reviewed): Decision {
  const note = useCallDrafts.getState()[call.id]?.note ?? undefined;
  return { action: "deny", shown: review && { call: review.shown.call }, note };
}

/** False when the person cancelled the sign-in that the decision led to, which leaves the call waiting. */
export async function decide(call: Call, decision: Decision): Promise<boolean> {
  const server = serverToSignIn(call);
  async function send(): Promise<void> {
    const reached = grantsMore(decision) ? useInbox.getState().calls.filter(isWaiting) : [call];
    if (decision.action === "allow") await ensureSaved(reached.map(({ id }) => id));
    await request("call.decide", { callId: call.id, decision });
    forgetDraft(call.id);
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
    // The person may have turned to this call while an earlier one waited for a sign-in.
    if (decision.action === "allow" && call.id in useCallDrafts.getState()) continue;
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
  if (decision.action === "deny") return;
  if (decision.always) await request("trust.editRules", { add: decision.always });
  if (!decision.inProject) return;
  const { name, ...add } = decision.inProject;
  await request("projects.editRights", { name, add });
}
