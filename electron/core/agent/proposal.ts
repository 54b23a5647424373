import type { CallProblem } from "../../../shared/call.ts";
import { contentText } from "../context/content-text.ts";
import { type PreparedContent, prepareContent, resultBudget } from "../context/excerpt.ts";
import { readResult } from "../context/read-result.ts";
import { fingerprint } from "../fingerprint.ts";
import { decide, type Ruling } from "../policy/decide.ts";
import type { StoredCall } from "../store/calls.ts";
import { newId } from "../store/database.ts";
import type { StoredMessage } from "../store/messages.ts";
import type { Prefix } from "../store/turns.ts";
import { checkArguments, InvalidArguments, parseArguments } from "./arguments.ts";
import type { Services } from "./services.ts";

/** A call that the model asked for. It is finished already if it was refused, or needed no server. */
export interface Proposal {
  call: StoredCall;
  content?: PreparedContent;
}

export function newCall(fields: Pick<StoredCall, "server" | "tool"> & Partial<StoredCall>): StoredCall {
  return {
    id: newId(),
    chatId: null,
    turnId: null,
    messageId: null,
    originCallId: null,
    definition: null,
    fingerprint: null,
    arguments: {},
    proposedArguments: null,
    status: "awaiting_approval",
    reason: "",
    decidedBy: null,
    owner: null,
    taskId: null,
    problem: null,
    warnings: [],
    result: null,
    createdAt: Date.now(),
    startedAt: null,
    finishedAt: null,
    ...fields,
  };
}

function refused(call: StoredCall, problem: CallProblem): Proposal {
  return { call: { ...call, status: "failed", decidedBy: "foyer", problem, finishedAt: Date.now() } };
}

function answerReadResult({ store, models }: Services, call: StoredCall, { chatId, model }: StoredMessage): Proposal {
  const query = call.arguments as { id: string; find?: string; offset?: number };
  if (!store.contents.belongsTo(chatId, query.id)) throw new InvalidArguments("This chat has no result with that id.");
  const budget = resultBudget(models.contextWindow(model));
  const text = readResult(contentText(store.contents.get(query.id)), query, budget);
  const content = prepareContent({ blocks: [{ type: "text", text }] }, budget);
  const reason = "It reads only what this chat already holds.";
  return {
    call: { ...call, status: "succeeded", decidedBy: "foyer", reason, result: content.ref, finishedAt: Date.now() },
    content,
  };
}

/** Finds the tool that the model named and checks the arguments, before anyone is asked. */
export async function propose(
  services: Services,
  answer: StoredMessage,
  prefix: Prefix,
  { name, input }: { name: string; input: string },
): Promise<Proposal> {
  const offered = prefix.tools.find((tool) => tool.name === name);
  const call = newCall({
    chatId: answer.chatId,
    turnId: answer.turnId,
    messageId: answer.id,
    server: offered?.server ?? null,
    tool: offered?.definition.name ?? name.slice(0, 200),
  });
  try {
    call.arguments = parseArguments(input);
    if (!offered) {
      const message = `There is no tool named "${call.tool}". Use the exact name of a tool that you were given.`;
      return refused(call, { kind: "unknown_tool", message });
    }
    const connection = call.server === null ? undefined : services.servers.find(call.server);
    // The person sees the tool as it is now, which may be newer than what the turn began with.
    call.definition = connection?.tools.find((tool) => tool.name === call.tool) ?? offered.definition;
    call.fingerprint = connection?.fingerprintOf(call.definition) ?? null;
    call.warnings = await checkArguments(call.definition, call.arguments);
    return call.server === null ? answerReadResult(services, call, answer) : { call };
  } catch (error) {
    if (!(error instanceof InvalidArguments)) throw error;
    return refused(call, { kind: "invalid_arguments", message: error.message });
  }
}

/** Gathers the facts that policy needs. Call it inside the transaction that acts on the ruling. */
export function rule({ store, allowed }: Services, call: StoredCall): Ruling {
  const identity = (it: StoredCall, values = it.arguments): string => fingerprint([it.server, it.tool, values]);
  const isSame = (earlier: StoredCall): boolean =>
    [identity(earlier), identity(earlier, earlier.proposedArguments ?? earlier.arguments)].includes(identity(call));
  return decide({
    server: call.server ?? "",
    tool: call.tool,
    allowed,
    hasChatGrant: store.grants.covers(call),
    repeatsUnknownOutcome: store.calls.inDoubt(call.chatId ?? "").some(isSame),
  });
}

export function applyRuling(ruling: Ruling): Partial<StoredCall> {
  const { reason } = ruling;
  return ruling.action === "allow"
    ? { status: "approved", decidedBy: ruling.decidedBy, reason, problem: null }
    : { reason };
}
