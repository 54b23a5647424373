import { ConfigError } from "../config/config-file.ts";
import { decide, type Ruling, restriction, type Situation } from "../policy/decide.ts";
import type { StoredCall } from "../store/calls.ts";
import { locate } from "../trust/locate.ts";
import type { Services } from "../agent/services.ts";
import { fellIntoDoubt, Repeats } from "./repeats.ts";

/** Call it inside the transaction that acts on the ruling. Calls that are ruled on together share their `repeats`. */
export function rule(services: Services, call: StoredCall, repeats = new Repeats(services.store, call.chatId)): Ruling {
  return decide({
    ...situationOf(services, call),
    repeatsUnknownOutcome: repeats.isInDoubt(call),
    repeatsOtherBranch: repeats.isOnOtherBranch(call),
  });
}

/** What now stands in the way of a call that was allowed. Only a deny rule overrules a person. */
export function objectionTo(services: Services, call: StoredCall): Ruling | undefined {
  const situation = situationOf(services, call);
  const isPersons = call.decidedBy === "person";
  // Other branches are as they were at the first ruling, since a running chat cannot change its branch.
  const ruling = isPersons
    ? restriction(situation)
    : decide({ ...situation, repeatsUnknownOutcome: fellIntoDoubt(services.store, call) });
  return ruling?.action === "deny" || (ruling?.action === "ask" && !isPersons) ? ruling : undefined;
}

export function applyRuling(ruling: Ruling): Partial<StoredCall> {
  const { reason } = ruling;
  if (ruling.action === "ask") return { status: "awaiting_approval", decidedBy: null, reason };
  const { decidedBy } = ruling;
  if (ruling.action === "allow") return { status: "approved", decidedBy, reason, problem: null };
  return { status: "denied", decidedBy, reason, problem: { kind: "denied", message: reason }, finishedAt: Date.now() };
}

/** Gathers the facts that policy needs, except for repeats, which only a whole ruling looks up. */
export function situationOf(services: Services, call: StoredCall): Situation {
  const { store, config, trust, allowed } = services;
  const { value, problem } = config.files.rules;
  const server = call.server ?? "";
  const [change] = call.definition ? trust.changesTo(server, call.definition) : [];
  return {
    ...value,
    call: { ...call, server },
    locate,
    rulesProblem: problem && new ConfigError(problem).message,
    hasChatGrant: store.grants.covers(call),
    chatFlows: store.grants.flows(call.chatId ?? ""),
    allowed,
    changed: change ? (change.kind === "tool" ? "tool" : "instructions") : null,
    repeatsUnknownOutcome: false,
    repeatsOtherBranch: false,
  };
}
