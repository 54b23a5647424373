import type { PromptMessage } from "../../../shared/catalogue.ts";
import { type JsonObject, optionalText } from "../../../shared/json.ts";
import { toDouble } from "../../../shared/numbers.ts";
import { startOf } from "../context/abridge.ts";
import { modelText } from "../context/content-text.ts";
import { BYTES_PER_TOKEN } from "../context/tokens.ts";
import { promptMessages } from "../mcp/requests/content.ts";
import { InputDeclined, InputRefused } from "../mcp/requests/input.ts";
import type { Asker, Questions } from "../mcp/requests/questions.ts";
import { readMedia } from "../media/read-media.ts";
import type { ModelMessage } from "../models/model.ts";
import type { Models } from "../models/models.ts";
import type { Scopes } from "../scope/scope.ts";

const DEFAULT_MAX_TOKENS = 1_000;

async function toModelMessage({ role, content: received }: PromptMessage): Promise<ModelMessage> {
  const { content, images } = await readMedia(received);
  const text = { type: "text", text: modelText(content).trim() || "(empty)" } as const;
  return role === "user" ? { role, content: [text, ...images] } : { role, parts: [text] };
}

/** Lets a server use the model, with a person reviewing the request and then the reply. It never sees the chat. */
export async function sample(
  { models, questions, scopes }: { models: Models; questions: Questions; scopes: Scopes },
  params: JsonObject,
  asker: Asker,
  signal: AbortSignal,
): Promise<JsonObject> {
  const messages = promptMessages(params.messages);
  if (messages.length === 0) throw new InputRefused("The server asked for the model without a message.");
  const declined = new InputDeclined("The user did not let the server use the model.");
  const system = optionalText(params.systemPrompt) ?? "";
  const maxTokens = toDouble(params.maxTokens) > 0 ? toDouble(params.maxTokens) : DEFAULT_MAX_TOKENS;
  try {
    const model = models.choose(scopes.of(asker.chatId).model);
    const consent = await questions.ask(
      asker,
      { kind: "sampling_request", model, system, messages, maxTokens },
      signal,
    );
    if (consent.action !== "accept") throw declined;

    const hangUp = new AbortController();
    const request = {
      system: system || "Answer the request.",
      tools: [],
      messages: await Promise.all(messages.map(toModelMessage)),
    };
    const limit = Math.ceil(maxTokens) * BYTES_PER_TOKEN;
    let text = "";
    let stopReason = "endTurn";
    for await (const event of (await models.open(model)).step(request, AbortSignal.any([signal, hangUp.signal]))) {
      if (event.type === "text") text += event.text;
      const isOver = Buffer.byteLength(text) > limit;
      if (isOver) text = startOf(text, limit);
      if (isOver || (event.type === "finish" && event.reason === "length")) {
        stopReason = "maxTokens";
        break;
      }
    }
    hangUp.abort();

    const review = await questions.ask(asker, { kind: "sampling_reply", model, text }, signal);
    if (review.action !== "accept") throw declined;
    return {
      role: "assistant",
      content: { type: "text", text: review.text ?? text },
      model: model.replace(/^[^/]*\//, ""),
      stopReason,
    };
  } catch (error) {
    // A provider's own words could hold an address or a key, which are not the server's to know.
    throw error instanceof InputRefused ? error : new InputRefused("Foyer's model could not answer the server.");
  }
}
