import { z } from "zod";
import type { BuiltinModel } from "./builtin.ts";
import type { Call } from "./call.ts";
import type { ListProblems, Prompt, PromptMessage, Resource, ResourceTemplate } from "./catalogue.ts";
import type { Chat, ChatPage } from "./chat.ts";
import type { Content } from "./content.ts";
import { type ContextUse, TOOL_MODES } from "./context.ts";
import type { Preview } from "./drafts.ts";
import type { HostEvent, Numbered } from "./events.ts";
import { type ViewResponses, viewRequests } from "./ipc-apps.ts";
import { type CallResponses, callRequests } from "./ipc-calls.ts";
import { type DesktopResponses, desktopRequests } from "./ipc-desktop.ts";
import { type DraftResponses, draftRequests } from "./ipc-drafts.ts";
import { id, inChat, messageFields, name, none, resource, text } from "./ipc-fields.ts";
import { type FileResponses, fileRequests } from "./ipc-files.ts";
import { type GrantResponses, grantRequests } from "./ipc-grants.ts";
import { type HistoryResponses, historyRequests } from "./ipc-history.ts";
import { type InstallResponses, installRequests } from "./ipc-installs.ts";
import { type JobResponses, jobRequests } from "./ipc-jobs.ts";
import { type ProjectResponses, projectRequests } from "./ipc-projects.ts";
import { type SecretResponses, secretRequests } from "./ipc-secrets.ts";
import { type SkillResponses, skillRequests } from "./ipc-skills.ts";
import { type SqlResponses, sqlRequests } from "./ipc-sql.ts";
import { type TrustResponses, trustRequests } from "./ipc-trust.ts";
import type { JsonObject } from "./json.ts";
import type { ModelCheck } from "./model-check.ts";
import { priceSchema } from "./price-schema.ts";
import type { ProjectsOverview } from "./project.ts";
import type { Question } from "./question.ts";
import type { Belongings, Diagnostic, LogEntry, ServersOverview, Tool } from "./server.ts";
import {
  type FoundKey,
  type ListedModel,
  PROVIDER_TYPES,
  REASONING_EFFORTS,
  type SettingsOverview,
} from "./settings.ts";
import type { TrustOverview } from "./trust.ts";

const dollars = z.number().positive().max(1_000_000);
const values = z.record(z.string(), text);
const ofServer = z.strictObject({ server: name });
const switchedOff = z.array(z.strictObject({ server: name, tool: name.nullable() })).max(20_000);

/** An absent field keeps what is saved under that name, and an empty or null one removes it. */
const providerForm = z.strictObject({
  name,
  type: z.enum(PROVIDER_TYPES).optional(),
  baseUrl: z.string().max(1_000).optional(),
  /** A key, or a reference to one such as `${OPENAI_API_KEY}`. */
  apiKey: z.string().max(8_000).optional(),
  region: z.string().max(1_000).optional(),
  profile: z.string().max(1_000).optional(),
  project: z.string().max(1_000).optional(),
  credentialsFile: z.string().max(4_000).optional(),
  contextWindow: z.int().positive().nullable().optional(),
});
export type ProviderForm = z.infer<typeof providerForm>;

/** Everything the window may ask of the main process. The renderer imports only this file's types. */
export const requestSchemas = {
  "diagnostics.get": none,
  "diagnostics.showLog": none,
  "app.snapshot": none,
  "app.openLink": z.strictObject({ url: z.string().max(8_000) }),
  "app.copy": z.strictObject({ text: z.string() }),
  /** Creates the file when it is missing and opens it in the system's editor. */
  "app.openConfig": z.strictObject({ file: z.enum(["servers", "settings", "rules", "projects", "jobs"]) }),

  /** `limit` is for the chats that are in no project. */
  "chats.list": z.strictObject({
    limit: z.int().positive(),
    projectLimits: z.array(z.tuple([name, z.int().positive()])).optional(),
  }),
  "chat.page": z.strictObject({ chatId: id, before: id.optional(), after: id.optional(), around: id.optional() }),
  /** Which chat the next launch reopens. */
  "chat.remember": z.strictObject({ chatId: id.nullable() }),
  /** Resolves once the message is stored. A null `chatId` starts a chat. Waiting calls are cancelled. */
  "chat.send": z.strictObject({
    chatId: id.nullable(),
    ...messageFields,
    /** Only for a chat that begins. */
    project: name.optional(),
    model: name.optional(),
    switchedOff: switchedOff.optional(),
    spendingCap: dollars.optional(),
  }),
  "chat.setPinned": resource.extend({ chatId: id, isPinned: z.boolean() }),
  /** Both apply from the next turn. A null `model` follows the default. */
  "chat.setModel": z.strictObject({ chatId: id, model: name.nullable() }),
  "chat.setSwitchedOff": z.strictObject({ chatId: id, switchedOff }),
  "chat.setSpendingCap": z.strictObject({ chatId: id, spendingCap: dollars.nullable() }),
  /** `project`, `model` and `switchedOff` describe a chat that has not begun. Rejects when no model is set up. */
  "chat.context": z.strictObject({
    chatId: id.nullable(),
    /** The message that is being written. */
    draft: z.strictObject(messageFields).optional(),
    project: name.optional(),
    model: name.optional(),
    switchedOff: switchedOff.optional(),
  }),
  /** Runs as a turn, which Stop ends. */
  "chat.compact": inChat,
  "chat.stop": inChat,
  /** Goes on after the step limit, Stop or a failure. */
  "chat.continue": inChat,
  /** Sends a request again if its provider is still silent. */
  "chat.resend": inChat,

  "content.get": z.strictObject({ id }),
  /** The first image in it, as the scaled copy that a model is sent. */
  "content.picture": z.strictObject({ id }),
  /** The same as JSON text, which crosses to the viewer's worker far faster than many small objects. */
  "content.json": z.strictObject({ id }),
  /** The same again, if it belongs to that chat and is not too large to draw. */
  "content.forChart": z.strictObject({ chatId: id, id: name }),
  /** Asks where to save one of `partsOf` the content. */
  "content.save": z.strictObject({ id, position: z.int().nonnegative() }),

  "servers.tools": ofServer,
  "servers.restart": ofServer,
  "servers.addSamples": none,
  "servers.rename": ofServer.extend({ name: z.string().max(1_000) }),
  "servers.belongings": ofServer,
  "servers.remove": ofServer.extend({ rules: z.boolean().optional(), secrets: z.boolean().optional() }),
  /** Switches a server, or one tool of it, on or off in servers.json. */
  "servers.switch": z.strictObject({ server: name, tool: name.nullable(), isOn: z.boolean() }),
  /** Entries after the id `after`. The view asks again while it is open. */
  "servers.log": z.strictObject({ server: name, after: z.int().nonnegative() }),
  /** Resolves when the person has finished in the browser. */
  "servers.signIn": ofServer.extend({ scopes: z.array(name).max(100).optional() }),
  "servers.cancelSignIn": ofServer,
  "servers.signOut": ofServer,
  /** Changes the fields that are given. New `roots` restart the server. */
  "servers.update": ofServer.extend({
    roots: z.array(name).max(100).optional(),
    modelReadsResources: z.boolean().optional(),
    isProduction: z.boolean().optional(),
    /** Null follows the setting for all local servers. */
    startOnUse: z.boolean().nullish(),
    oauth: z
      .strictObject({ clientId: z.string().max(2_000), redirectUri: z.string().max(2_000), assumeS256: z.boolean() })
      .partial()
      .optional(),
    sandbox: z
      .strictObject({
        read: z.array(name).max(100),
        write: z.array(name).max(100),
        network: z.array(name).max(100),
        trustd: z.boolean().optional(),
      })
      .nullish(),
  }),

  /** A sleeping server with resources is started, unless it is left out of `wanted`. */
  "resources.list": z.strictObject({ wanted: z.array(z.string()).optional() }),
  "resources.preview": resource,
  "resources.expand": z.strictObject({ uriTemplate: resource.shape.uri, values }),
  "prompts.list": none,
  "prompts.get": z.strictObject({ server: name, name, values }),
  /** Suggests values for one of a prompt's arguments or a template's variables, given all `values` so far. */
  "completions.get": z.strictObject({
    server: name,
    of: z.union([z.strictObject({ prompt: name }), z.strictObject({ uriTemplate: resource.shape.uri })]),
    argument: name,
    values,
  }),

  /** Everything that waits for the person or for a task, from all chats. `call` and `questions` events follow. */
  "inbox.get": none,
  /** Rejects, leaving the question open, when a form's answer does not fit it. `content` is JSON text. */
  "inbox.reply": z.strictObject({
    questionId: id,
    action: z.enum(["accept", "decline", "cancel"]),
    content: text.optional(),
    text: text.optional(),
  }),
  ...callRequests,
  ...fileRequests,
  ...sqlRequests,
  ...secretRequests,
  ...skillRequests,
  ...viewRequests,
  ...trustRequests,
  ...grantRequests,
  ...projectRequests,
  ...jobRequests,
  ...draftRequests,
  ...desktopRequests,
  ...historyRequests,
  ...installRequests,

  "serversFile.read": none,
  "serversFile.check": z.strictObject({ text }),
  /** Rejects when the file no longer holds `basedOn`, or `text` does not parse. */
  "serversFile.save": z.strictObject({ text, basedOn: text }),
  /** `model` becomes the default. A key goes to the keychain, and settings.json only refers to it. */
  "settings.saveProvider": providerForm.extend({ model: name.optional() }),
  "settings.removeProvider": z.strictObject({ name }),
  /** Changes the fields that are given. */
  "settings.update": z.strictObject({
    model: name.optional(),
    stepLimit: z.int().positive().optional(),
    systemPrompt: text.optional(),
    reasoningEffort: z.enum(REASONING_EFFORTS).nullable().optional(),
    toolMode: z.enum(TOOL_MODES).optional(),
    pinnedTools: z.array(name).max(1_000).optional(),
    compute: z.boolean().optional(),
    startServersOnUse: z.boolean().optional(),
    serverIdleSeconds: z.number().positive().optional(),
    registryUrl: z.string().max(1_000).optional(),
  }),
  /** A null `price` goes back to the list price. */
  "settings.setPrice": z.strictObject({ model: name, price: priceSchema.nullable() }),
  "settings.foundKeys": none,
  /** Made when a person starts to type. A null `model` means the default. */
  "models.preload": z.strictObject({ model: name.nullable() }),
  /** These three ask the provider. For a saved one, its name is enough. */
  "models.list": providerForm,
  "models.try": providerForm.extend({ model: name }),
  "models.test": providerForm.extend({ model: name }),

  "builtin.list": none,
  /** Resolves when the download ends; `builtin` events show its progress. */
  "builtin.download": z.strictObject({ id }),
  "builtin.cancel": z.strictObject({ id }),
  "builtin.remove": z.strictObject({ id }),
  /** Asks for a GGUF file. */
  "builtin.pickFile": none,
};

type FeatureResponses = CallResponses &
  FileResponses &
  SqlResponses &
  DesktopResponses &
  DraftResponses &
  GrantResponses &
  HistoryResponses &
  JobResponses &
  InstallResponses &
  ProjectResponses &
  SecretResponses &
  SkillResponses &
  TrustResponses &
  ViewResponses;

export interface Responses extends Record<Exclude<Channel, keyof FeatureResponses>, unknown>, FeatureResponses {
  "app.snapshot": Numbered<{
    servers: ServersOverview;
    settings: SettingsOverview;
    trust: TrustOverview;
    projects: ProjectsOverview;
    /** There is a job, or jobs.json has a problem. Otherwise nothing of jobs is loaded. */
    hasJobs: boolean;
    lastChatId: string | null;
  }>;
  "diagnostics.get": string;
  "chats.list": Numbered<{ chats: Chat[]; hasMore: boolean; totals: [project: string, total: number][] }>;
  "chat.page": Numbered<ChatPage>;
  "chat.send": Chat;
  "chat.context": ContextUse;
  "content.get": Content;
  /** A `data:` address, or null when it has no image. */
  "content.picture": string | null;
  "content.json": string;
  "content.forChart": string;
  /** The file's path, or null when the person cancelled. */
  "content.save": string | null;
  "servers.tools": (Tool & { isOn: boolean })[];
  "servers.log": LogEntry[];
  "servers.belongings": Belongings;
  "servers.remove": Belongings;
  "serversFile.read": { text: string; schema: JsonObject };
  "serversFile.check": Diagnostic[];
  "settings.foundKeys": FoundKey[];
  "models.list": ListedModel[];
  "models.test": ModelCheck;
  "builtin.list": BuiltinModel[];
  "builtin.pickFile": string | null;
  "resources.list": { resources: Resource[]; templates: ResourceTemplate[]; problems: ListProblems };
  /** `tokens` is an estimate for the whole; a `shortened` resource reaches the model only in part. */
  "resources.preview": Preview;
  "resources.expand": string;
  "prompts.list": { prompts: Prompt[]; problems: ListProblems };
  "prompts.get": { id: string; messages: PromptMessage[] };
  "completions.get": string[];
  "inbox.get": Numbered<{ calls: Call[]; questions: Question[]; chats: Chat[] }>;
}

export type Channel = keyof typeof requestSchemas;
export type Request<C extends Channel> = z.infer<(typeof requestSchemas)[C]>;
export type Reply<C extends Channel> = { ok: true; value: Responses[C] } | { ok: false; error: string };

export type Handlers = { [C in Channel]: (request: Request<C>) => Responses[C] | Promise<Responses[C]> };

/** `window.foyer`. */
export interface Bridge {
  invoke<C extends Channel>(channel: C, request: Request<C>): Promise<Reply<C>>;
  /** Whether the sidebar was folded when the window opened, which the first frame must know before the core can say. */
  startsFolded: boolean;
  /** Where a dropped file is. */
  pathOf(file: File): string;
  /** Events arrive in order, at most one batch a frame. */
  onEvents(listener: (events: Numbered<HostEvent>[]) => void): () => void;
}
