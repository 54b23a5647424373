import { z } from "zod";
import type { Call } from "./call.ts";
import type { Chat, ChatPage } from "./chat.ts";
import type { Content } from "./content.ts";
import type { HostEvent, Numbered } from "./events.ts";
import type { Resource, ServersOverview, Tool } from "./server.ts";
import type { SettingsOverview } from "./settings.ts";

const id = z.string().min(1).max(200);
const name = z.string().min(1).max(1_000);
const text = z.string().max(4_000_000, "The text is longer than the limit of 4 million characters");
const none = z.strictObject({});
const inChat = z.strictObject({ chatId: id });
const resource = z.strictObject({ server: name, uri: z.string().min(1).max(8_000) });

/** Everything the window may ask of the main process. The renderer imports only this file's types. */
export const requestSchemas = {
  "app.snapshot": none,
  "app.openLink": z.strictObject({ url: z.string().max(8_000) }),
  "app.copy": z.strictObject({ text: z.string() }),
  /** Creates the file when it is missing and opens it in the system's editor. */
  "app.openConfig": z.strictObject({ file: z.enum(["servers", "settings"]) }),

  "chats.list": z.strictObject({ limit: z.int().positive() }),
  /** The latest messages, or those before the message `before`. */
  "chat.page": z.strictObject({ chatId: id, before: id.optional() }),
  /** Which chat the next launch reopens. */
  "chat.remember": inChat,
  /** Resolves once the message is stored. A null `chatId` starts a chat. Waiting calls are cancelled. */
  "chat.send": z.strictObject({ chatId: id.nullable(), text, attachments: z.array(resource).max(100) }),
  "chat.stop": inChat,
  /** Goes on after the step limit, Stop or a failure. */
  "chat.continue": inChat,

  /** Rejects, leaving the call waiting, when edited arguments are not valid. */
  "call.decide": z.strictObject({
    callId: id,
    decision: z.discriminatedUnion("action", [
      z.strictObject({ action: z.literal("allow"), scope: z.enum(["once", "chat"]), editedArguments: text.optional() }),
      z.strictObject({ action: z.literal("deny"), note: text.optional() }),
    ]),
  }),
  /** Starts a call by hand; `call` and `progress` events follow. Rejects arguments that are not valid. */
  "call.start": z.strictObject({ server: name, tool: name, arguments: text }),
  "call.cancel": z.strictObject({ callId: id }),
  "content.get": z.strictObject({ id }),

  "servers.tools": z.strictObject({ server: name }),
  "servers.restart": z.strictObject({ server: name }),
  "servers.addSamples": none,
  "resources.list": none,

  /** An absent `apiKey` keeps the current one and an empty one removes it. `model` becomes the default. */
  "settings.saveProvider": z.strictObject({
    name,
    baseUrl: name,
    apiKey: z.string().max(8_000).optional(),
    model: name,
    contextWindow: z.int().positive().nullable(),
  }),
  "settings.setStepLimit": z.strictObject({ stepLimit: z.int().positive() }),
};

export interface Responses extends Record<Channel, unknown> {
  "app.snapshot": Numbered<{ servers: ServersOverview; settings: SettingsOverview; lastChatId: string | null }>;
  "chats.list": Numbered<{ chats: Chat[]; hasMore: boolean }>;
  "chat.page": Numbered<ChatPage>;
  "chat.send": Chat;
  "call.start": Call;
  "content.get": Content;
  "servers.tools": Tool[];
  "resources.list": { resources: Resource[]; problems: { server: string; message: string }[] };
}

export type Channel = keyof typeof requestSchemas;
export type Request<C extends Channel> = z.infer<(typeof requestSchemas)[C]>;
export type Reply<C extends Channel> = { ok: true; value: Responses[C] } | { ok: false; error: string };

/** `window.foyer`. */
export interface Bridge {
  invoke<C extends Channel>(channel: C, request: Request<C>): Promise<Reply<C>>;
  /** Events arrive in order, at most one batch a frame. */
  onEvents(listener: (events: Numbered<HostEvent>[]) => void): () => void;
}
