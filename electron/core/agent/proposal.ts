import type { CallProblem } from "../../../shared/call.ts";
import { isJsonObject, type JsonObject } from "../../../shared/json.ts";
import type { PreparedContent } from "../context/excerpt.ts";
import { searchesTools } from "../context/prefix.ts";
import { callToolTool, toModelTool } from "../context/toolbox.ts";
import type { StoredCall } from "../store/calls.ts";
import { newId } from "../store/database.ts";
import type { StoredMessage } from "../store/messages.ts";
import type { Prefix } from "../store/turns.ts";
import { checkArguments, InvalidArguments, parseArguments } from "./arguments.ts";
import { answerOwnTool, textForModel, toolboxOf } from "./own-tools.ts";
import type { Services } from "./services.ts";

const MAX_NAME_LENGTH = 200;

/** A call that the model asked for. It is finished already if it was refused, or needed no server. */
export interface Proposal {
  call: StoredCall;
  content?: PreparedContent;
  /** The name that the model gave to `call_tool`. */
  calledName?: string;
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
    importedAt: null,
    ...fields,
  };
}

function refused(call: StoredCall, problem: CallProblem): StoredCall {
  return { ...call, status: "failed", decidedBy: "foyer", problem, finishedAt: Date.now() };
}

/** Some models can only write a free-form object as JSON text. */
function unwrap({ name, arguments: values = null }: JsonObject): { name: string; values: JsonObject } {
  const inner = typeof values === "string" ? parseArguments(values) : (values ?? {});
  if (typeof name !== "string" || !isJsonObject(inner))
    throw new InvalidArguments('call_tool takes a tool\'s "name", and its "arguments" as an object.');
  return { name, values: inner };
}

/** Finds the tool that the model named and checks the arguments, before anyone is asked. */
export async function propose(
  services: Services,
  answer: StoredMessage,
  prefix: Prefix,
  requested: { name: string; input: string },
  budget: number,
): Promise<Proposal> {
  const { store, servers } = services;
  const { chatId, turnId } = answer;
  const sent = (name: string): Prefix["tools"][number] | undefined =>
    prefix.tools.find((tool) => tool.name === name && name !== callToolTool.name);
  const find = (name: string): Prefix["tools"][number] | undefined =>
    sent(name) ?? (searchesTools(prefix) ? toolboxOf(services, chatId).get(name) : undefined);
  const call = newCall({
    chatId,
    turnId,
    messageId: answer.id,
    sources: store.sources.of(chatId),
    server: null,
    tool: "",
  });
  const aimAt = (name: string): void => {
    const found = find(name);
    call.server = found?.server ?? null;
    call.tool = found?.definition.name ?? name.slice(0, MAX_NAME_LENGTH);
    // The person sees the tool as it is now, which may be newer than what the turn began with.
    const connection = servers.find(call.server ?? "");
    call.definition = connection?.tools.find((tool) => tool.name === call.tool) ?? found?.definition ?? null;
    call.fingerprint = (call.definition && connection?.fingerprintOf(call.definition)) ?? null;
  };

  let calledName: string | undefined;
  try {
    aimAt(requested.name);
    call.arguments = parseArguments(requested.input);
    // A chat's history may show call_tool from a time when it had more tools.
    if (requested.name === callToolTool.name) {
      ({ name: calledName, values: call.arguments } = unwrap(call.arguments));
      aimAt(calledName);
    }
    if (!call.definition) {
      const nearest = (await toolboxOf(services, chatId).indexed()).nearestNames(call.tool);
      const advice = nearest.length > 0 ? `The nearest are: ${nearest.join(", ")}.` : "Use a tool's exact name.";
      return {
        call: refused(call, { kind: "unknown_tool", message: `There is no tool named "${call.tool}". ${advice}` }),
        calledName,
      };
    }
    call.warnings = await checkArguments(call.definition, call.arguments);
    if (call.server !== null) return { call, calledName };
    const { content, reason } = await answerOwnTool(services, call, budget);
    const ending = {
      status: "succeeded",
      decidedBy: "foyer",
      reason,
      result: content.ref,
      finishedAt: Date.now(),
    } as const;
    return { call: { ...call, ...ending }, content, calledName };
  } catch (error) {
    if (!(error instanceof InvalidArguments)) throw error;
    const failed = refused(call, { kind: "invalid_arguments", message: error.message });
    const name = calledName ?? requested.name;
    if (!call.definition || sent(name)) return { call: failed, calledName };
    const definition = JSON.stringify(toModelTool({ name, server: call.server, definition: call.definition }));
    const content = await textForModel(`The tool's definition is:\n${definition}`, budget);
    return { call: { ...failed, result: content.ref }, content, calledName };
  }
}
