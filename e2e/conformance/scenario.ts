// Plays one scenario of the conformance suite: Foyer's own host on a scratch home, with this file
// standing in for the person, who fills in servers.json, consents in the browser and accepts every form.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isJsonObject, type JsonObject } from "../../shared/json.ts";
import { defaultsOf } from "../../shared/question.ts";
import { createHost } from "../support/core.ts";

const SERVER = "scenario";
const MAX_SIGN_INS = 3;
const SAMPLES: JsonObject = { string: "text", number: 2, integer: 2, boolean: true, array: [], object: {} };

export interface Scenario {
  name: string;
  url: string;
  context: Record<string, string> & { toolCalls?: { name: string; arguments: JsonObject }[] };
}

function requiredArguments({ required, properties }: JsonObject): JsonObject {
  const fields = Object.entries(isJsonObject(properties) ? properties : {});
  const needed = fields.filter(([name]) => Array.isArray(required) && required.includes(name));
  return Object.fromEntries(needed.map(([name, field]) => [name, SAMPLES[String((field as JsonObject).type)] ?? null]));
}

export async function play(scenario: Scenario): Promise<void> {
  const { context } = scenario;
  const isUnattended = scenario.name.includes("client-credentials");
  const oauth = context.client_id && {
    clientId: context.client_id,
    clientSecret: context.client_secret,
    privateKey: context.private_key_pem,
    grant: isUnattended ? "client_credentials" : undefined,
  };

  const home = mkdtempSync(join(tmpdir(), "foyer-conformance-"));
  const entry = { url: scenario.url, oauth };
  writeFileSync(join(home, "servers.json"), JSON.stringify({ mcpServers: { [SERVER]: entry } }));
  // The suite expects this very address, and never fetches it.
  const clientMetadataUrl = "https://conformance-test.local/client-metadata.json";
  writeFileSync(join(home, "settings.json"), JSON.stringify({ clientMetadataUrl }));

  const openLink = async (url: string): Promise<void> => void (await fetch(url));
  const host = createHost({ home, frontEnd: "command", openLink });
  host.events.subscribe((event) => {
    for (const question of event.type === "questions" ? event.questions : []) {
      const content =
        question.kind === "form" ? { ...requiredArguments(question.schema), ...defaultsOf(question.schema) } : {};
      host.questions.reply(question.id, { action: "accept", content }).catch(() => {});
    }
  });
  const connection = host.servers.get(SERVER);

  let signIns = 0;
  async function signIn(scopes?: string[]): Promise<void> {
    if (++signIns > MAX_SIGN_INS) throw new Error("Signing in again does not help.");
    await host.servers.signIn(SERVER, scopes);
  }

  async function connect(): Promise<void> {
    try {
      await connection.ready();
    } catch (error) {
      if (connection.status !== "needs_login") throw error;
      await signIn();
      await connect();
    }
  }

  /** Below the check of arguments, since one scenario asks for a null where its own schema forbids it. */
  async function call(name: string, values: JsonObject): Promise<void> {
    await connect();
    const tool = connection.tools.find((it) => it.name === name);
    if (!tool) throw new Error(`There is no tool named ${name}.`);
    const request = {
      id: name,
      chatId: null,
      tool,
      arguments: values,
      signal: new AbortController().signal,
      onProgress() {},
    };
    const delivery = await (await connection.ready()).caller.call(request);
    if (delivery.status !== "refused" || delivery.needs === "connection") return;
    await signIn(delivery.needs.scopes);
    await call(name, values);
  }

  try {
    await host.secrets.chooseFile();
    await connect();
    const planned: { name: string; arguments: JsonObject }[] =
      context.toolCalls ??
      connection.tools.map(({ name, inputSchema }) => ({ name, arguments: requiredArguments(inputSchema) }));
    for (const { name, arguments: values } of planned) await call(name, values);
    for (const { uri } of (await host.servers.resources()).resources)
      await (await connection.ready()).resourcesAndPrompts.readResource(uri);
    for (const { name } of (await host.servers.prompts()).prompts)
      await (await connection.ready()).resourcesAndPrompts.getPrompt(name, {}).catch(() => {});
  } finally {
    await host.close();
    rmSync(home, { recursive: true });
  }
}
