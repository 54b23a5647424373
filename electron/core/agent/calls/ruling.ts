import { ConfigError } from "../../config/config-file.ts";
import { fingerprint } from "../../fingerprint.ts";
import { decide, type Ruling, restriction, type Situation } from "../../policy/decide.ts";
import type { StoredCall } from "../../store/calls.ts";
import { locate } from "../../trust/locate.ts";
import type { Services } from "../services.ts";

/** Call it inside the transaction that acts on the ruling. */
export function rule(services: Services, call: StoredCall): Ruling {
  return decide(situationOf(services, call));
}

/** What now stands in the way of a call that was allowed. Only a deny rule overrules a person. */
export function objectionTo(services: Services, call: StoredCall): Ruling | undefined {
  const isPersons = call.decidedBy === "person";
  const ruling = (isPersons ? restriction : decide)(situationOf(services, call));
  return ruling?.action === "deny" || (ruling?.action === "ask" && !isPersons) ? ruling : undefined;
}

export function applyRuling(ruling: Ruling): Partial<StoredCall> {
  const { reason } = ruling;
  if (ruling.action === "ask") return { status: "awaiting_approval", decidedBy: null, reason };
  const { decidedBy } = ruling;
  if (ruling.action === "allow") return { status: "approved", decidedBy, reason, problem: null };
  return { status: "denied", decidedBy, reason, problem: { kind: "denied", message: reason }, finishedAt: Date.now() };
}

/** Gathers the facts that policy needs. */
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
    repeatsUnknownOutcome: repeatsOneOf(store.calls.inDoubt(call.chatId ?? ""), call),
    repeatsOtherBranch:
      call.messageId !== null && repeatsOneOf(store.calls.sentOnOtherBranches(call.chatId ?? "", call.tool), call),
  };
}

function repeatsOneOf(sent: StoredCall[], call: StoredCall): boolean {
  const identity = (it: StoredCall, values = it.arguments): string => fingerprint([it.server, it.tool, values]);
  return sent.some((earlier) =>
    [identity(earlier), identity(earlier, earlier.proposedArguments ?? earlier.arguments)].includes(identity(call)),
  );
}
