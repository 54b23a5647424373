import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { z } from "zod";
import { isJsonObject, type Json, type JsonObject, nestsDeeperThan } from "../../../shared/json.ts";

const MAX_BYTES = 400_000_000;
/** A result's 100 levels, and those of the file around it. */
const MAX_DEPTH = 110;

const id = z.string().regex(/^[\w-]{1,64}$/, "An id has up to 64 letters, digits, dashes and underscores");
const text = z.string();
const name = z.string().max(8_000);
const time = z.int().min(0).max(8e15);
const amount = z.number().min(0);
// Passed through as they are, since copying would drop a key named __proto__.
const object = z.custom<JsonObject>(isJsonObject, "An object is expected");
const json = z.custom<Json>();
const replay = object.optional();

const problemKind = z.enum([
  "tool_error",
  "protocol_error",
  "invalid_arguments",
  "unknown_tool",
  "server_unavailable",
  "needs_sign_in",
  "timeout",
  "connection_lost",
  "interrupted",
  "denied",
  "declined",
  "cancelled",
]);
const errorKind = z.enum([
  "setup",
  "auth",
  "quota",
  "unknown_model",
  "context_full",
  "spending_cap",
  "network",
  "provider",
  "cut_off",
  "interrupted",
  "internal",
]);

const reference = z.object({
  id,
  bytes: amount,
  preview: text,
  shortened: z.boolean(),
  hasMedia: z.boolean(),
  hasHidden: z.boolean(),
});

const part = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text, replay }),
  z.object({ type: z.literal("reasoning"), text, replay }),
  z.object({
    type: z.literal("call"),
    callId: id,
    name: text,
    calledName: text.optional(),
    providerCallId: text,
    replay,
  }),
  z.object({
    type: z.literal("attachment"),
    kind: z.enum(["resource", "pinned", "prompt", "view", "file"]),
    role: z.literal("assistant").optional(),
    server: name,
    uri: text,
    name: text,
    content: reference,
  }),
  z.object({
    type: z.literal("compaction"),
    cause: z.enum(["filling", "refused", "asked"]),
    clearedThrough: id.nullable(),
    summarisedThrough: id.nullable(),
    summary: text.nullable(),
    request: text.nullable(),
    isSummaryNew: z.boolean(),
    tokensBefore: amount,
    tokensAfter: amount,
  }),
]);

const message = z.object({
  id,
  chatId: id,
  parentId: id.nullable(),
  role: z.enum(["user", "assistant", "note"]),
  parts: z.array(part),
  status: z.enum(["streaming", "complete", "incomplete"]),
  model: name.nullable(),
  usage: z
    .object({
      input: amount,
      output: amount,
      cacheRead: amount,
      cacheWrite: amount,
      cost: amount.nullish(),
      estimate: amount.optional(),
    })
    .nullable(),
  createdAt: time,
});

const tool = z.object({
  name: text,
  title: text.optional(),
  description: text,
  inputSchema: object,
  outputSchema: object.optional(),
  annotations: object.optional(),
  view: text.optional(),
  visibility: z.array(z.enum(["model", "app"])).optional(),
  runsAsTask: z.literal(true).optional(),
  readsResources: z.literal(true).optional(),
});

const call = z.object({
  id,
  chatId: id.nullable(),
  messageId: id.nullable(),
  originCallId: id.nullable(),
  server: name.nullable(),
  tool: text,
  definition: tool.nullable(),
  arguments: object,
  proposedArguments: object.nullable(),
  sources: z.array(name),
  status: z.enum([
    "awaiting_approval",
    "approved",
    "running",
    "in_task",
    "succeeded",
    "failed",
    "denied",
    "cancelled",
    "outcome_unknown",
  ]),
  reason: text,
  decidedBy: z.enum(["person", "rule", "chat_grant", "allow_flag", "foyer"]).nullable(),
  problem: z.object({ kind: problemKind, message: text, scopes: z.array(text).optional() }).nullable(),
  warnings: z.array(text),
  result: reference.nullable(),
  createdAt: time,
  startedAt: time.nullable(),
  finishedAt: time.nullable(),
});

const block = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text }),
  z.object({ type: z.literal("image"), mimeType: text, data: text }),
  z.object({ type: z.literal("audio"), mimeType: text, data: text }),
  z.object({
    type: z.literal("resource_link"),
    uri: text,
    name: text,
    description: text.optional(),
    mimeType: text.optional(),
  }),
  z.object({
    type: z.literal("resource"),
    uri: text,
    mimeType: text.optional(),
    text: text.optional(),
    blob: text.optional(),
  }),
  z.object({ type: z.literal("unknown"), raw: json }),
]);

const pin = z.object({ server: name, uri: name, name: text, sent: text.nullable() });

const chatFile = z.object({
  format: z.literal("foyer-chat"),
  version: z.literal(1, "This Foyer reads only version 1"),
  id,
  title: name,
  isPinned: z.boolean(),
  model: name.nullable(),
  switchedOff: z.array(z.object({ server: name, tool: name.nullable() })),
  pins: z.array(pin).max(1_000),
  spendingCap: z.number().positive().nullable(),
  status: z.enum(["running", "needs_approval", "done", "stopped", "step_limit", "failed"]),
  error: z.object({ kind: errorKind, message: text }).nullable(),
  notices: z.array(text),
  createdAt: time,
  updatedAt: time,
  /** Every source whose content has entered the chat. */
  sources: z.array(name),
  /** The current branch, oldest first, and its calls. */
  messages: z.array(message),
  calls: z.array(call),
  /** Those of the other branches, and the calls that views made. */
  otherMessages: z.array(message),
  otherCalls: z.array(call),
  /** The id of every message, in the order in which they were made. */
  order: z.array(id),
  /** Every result and attachment, whole, by its id, and where it came from. */
  contents: z.record(id, z.object({ blocks: z.array(block), structured: json.optional(), meta: json.optional() })),
  contentSources: z.record(id, name.nullable()),
});

/** Exports have this type, so a new kind of part or status cannot be exported before it can be imported. */
export type ChatFile = z.infer<typeof chatFile>;

export function readChatFile(path: string): ChatFile {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("It is not a file.");
  if (stats.size > MAX_BYTES) throw new Error(`It is larger than the limit of ${MAX_BYTES / 1e6} MB.`);
  const bytes = readFileSync(path);
  const source = legacyHookDecode(bytes, "utf-8");
  // A chat may hold the replacement character itself.
  if (source.includes("\ufffd") && !isUtf8(bytes)) throw new Error("It is not UTF-8 text. Export the chat again.");
  if (source.startsWith("# ")) throw new Error("It is Markdown. Only an export as JSON can be imported.");
  const document: unknown = JSON.parse(source);
  if (!isJsonObject(document) || document.format !== "foyer-chat")
    throw new Error("It is not a chat that Foyer exported.");
  if (nestsDeeperThan(document, MAX_DEPTH)) throw new Error(`It nests deeper than the limit of ${MAX_DEPTH} levels.`);
  const { data, error } = chatFile.safeParse(document);
  if (error) throw new Error(`${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}.`);
  return data;
}
