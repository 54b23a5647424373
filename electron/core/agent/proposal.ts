import type { CallProblem } from "../../../shared/call.ts";
import { modelText } from "../context/content-text.ts";
import { type PreparedContent, prepareContent, resultBudget } from "../context/excerpt.ts";
import { readResult } from "../context/read-result.ts";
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
    sources: [],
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
  const original = store.contents.findIn(chatId, query.id);
  if (!original) throw new InvalidArguments("This chat has no result with that id.");
  const budget = resultBudget(models.contextWindow(model));
  const text = readResult(modelText(store.contents.get(query.id)), query, budget);
  const content = prepareContent({ blocks: [{ type: "text", text }] }, original.source, budget);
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
    sources: services.store.sources.of(answer.chatId),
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
