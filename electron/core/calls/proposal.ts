import type { CallProblem } from "../../../shared/call.ts";
import type { Part } from "../../../shared/chat.ts";
import { isJsonObject, type JsonObject } from "../../../shared/json.ts";
import type { PreparedContent } from "../context/excerpt.ts";
import { searchesTools } from "../context/prefix.ts";
import { callToolTool, toModelTool } from "../context/toolbox.ts";
import type { StepEvent } from "../models/model.ts";
import type { StoredCall } from "../store/calls.ts";
import type { StoredMessage } from "../store/messages.ts";
import type { Prefix } from "../store/turns.ts";
import type { Services } from "../agent/services.ts";
import { checkArguments, InvalidArguments, parseArguments } from "./arguments.ts";
import { newCall } from "./new-call.ts";
import { answerOwnTool, textForModel, toolboxOf } from "./own-tools.ts";

const MAX_NAME_LENGTH = 200;

export type RequestedCall = Extract<StepEvent, { type: "call" }>;

/** A call that the model asked for. It is finished already if it was refused, or needed no server. */
export interface Proposal {
  call: StoredCall;
  /** Its place in the answer. */
  part: Extract<Part, { type: "call" }>;
  content?: PreparedContent;
}

/** Finds the tool that the model named and checks the arguments, before anyone is asked. */
export async function propose(
  services: Services,
  { id: messageId, chatId, turnId }: StoredMessage,
  prefix: Prefix,
  { name, id, input, replay }: RequestedCall,
  budget: number,
): Promise<Proposal> {
  const sources = services.store.sources.of(chatId);
  const call = newCall({ chatId, turnId, messageId, sources, ...targetOf(services, chatId, prefix, name) });
  const part: Proposal["part"] = { type: "call", callId: call.id, name, providerCallId: id, replay };
  try {
    call.arguments = parseArguments(input);
    // A chat's history may show call_tool from a time when it had more tools.
    if (name === callToolTool.name) {
      const inner = unwrap(call.arguments);
      part.calledName = inner.name;
      Object.assign(call, targetOf(services, chatId, prefix, inner.name), { arguments: inner.values });
    }
    if (!call.definition) return { part, call: refused(call, await unknownTool(services, chatId, call.tool)) };
    call.warnings = await checkArguments(call.definition, call.arguments);
    return call.server === null ? { part, ...(await answerOwnTool(services, call, budget)) } : { part, call };
  } catch (error) {
    if (!(error instanceof InvalidArguments)) throw error;
    const failed = refused(call, { kind: "invalid_arguments", message: error.message });
    const named = part.calledName ?? name;
    if (!call.definition || sentTool(prefix, named)) return { part, call: failed };
    // The model may never have seen this tool's schema.
    const definition = JSON.stringify(toModelTool({ name: named, server: call.server, definition: call.definition }));
    const content = await textForModel(`The tool's definition is:\n${definition}`, budget);
    return { part, call: { ...failed, result: content.ref }, content };
  }
}

function targetOf(
  services: Services,
  chatId: string,
  prefix: Prefix,
  name: string,
): Pick<StoredCall, "server" | "tool" | "definition" | "fingerprint"> {
  const found = sentTool(prefix, name) ?? (searchesTools(prefix) ? toolboxOf(services, chatId).get(name) : undefined);
  const server = found?.server ?? null;
  const tool = found?.definition.name ?? name.slice(0, MAX_NAME_LENGTH);
  // The person sees the tool as it is now, which may be newer than what the turn began with.
  const connection = services.servers.find(server ?? "");
  const definition = connection?.tools.find((it) => it.name === tool) ?? found?.definition ?? null;
  return { server, tool, definition, fingerprint: (definition && connection?.fingerprintOf(definition)) ?? null };
}

function sentTool({ tools }: Prefix, name: string): Prefix["tools"][number] | undefined {
  return name === callToolTool.name ? undefined : tools.find((tool) => tool.name === name);
}

/** Some models can only write a free-form object as JSON text. */
function unwrap({ name, arguments: values = null }: JsonObject): { name: string; values: JsonObject } {
  const inner = typeof values === "string" ? parseArguments(values) : (values ?? {});
  if (typeof name !== "string" || !isJsonObject(inner))
    throw new InvalidArguments('call_tool takes a tool\'s "name", and its "arguments" as an object.');
  return { name, values: inner };
}

async function unknownTool(services: Services, chatId: string, name: string): Promise<CallProblem> {
  const nearest = (await toolboxOf(services, chatId).indexed()).nearestNames(name);
  const advice = nearest.length > 0 ? `The nearest are: ${nearest.join(", ")}.` : "Use a tool's exact name.";
  return { kind: "unknown_tool", message: `There is no tool named "${name}". ${advice}` };
}

function refused(call: StoredCall, problem: CallProblem): StoredCall {
  return { ...call, status: "failed", decidedBy: "foyer", problem, finishedAt: Date.now() };
}
