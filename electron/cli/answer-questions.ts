import { messageOf } from "../../shared/errors.ts";
import { revealHidden } from "../../shared/hidden-characters.ts";
import { isJsonObject, type Json, type JsonObject } from "../../shared/json.ts";
import { defaultsOf, type Question, type QuestionReply } from "../../shared/question.ts";
import { contentText } from "../core/context/content-text.ts";
import type { Host } from "../core/host.ts";
import { ask, hasTerminal } from "./ask.ts";
import { tell } from "./output.ts";

function choicesOf(field: JsonObject): Json[] {
  const { enum: values, oneOf, anyOf } = isJsonObject(field.items) ? field.items : field;
  return [values ?? oneOf ?? anyOf ?? []]
    .flat()
    .map((choice) => (isJsonObject(choice) ? (choice.const ?? null) : choice));
}

/** What does not parse stays text, for the form's own check to refuse. */
function toValue({ type }: JsonObject, typed: string): Json {
  if (type === "array") return typed.split(",").map((item) => item.trim());
  if (type === "boolean") return /^(y|yes|true)$/i.test(typed) ? true : /^(n|no|false)$/i.test(typed) ? false : typed;
  return type === "string" || !Number.isFinite(Number(typed)) ? typed : Number(typed);
}

async function fillIn(schema: JsonObject, signal: AbortSignal): Promise<JsonObject | null> {
  const values: [string, Json][] = [];
  for (const [name, field] of Object.entries(schema.properties as Record<string, JsonObject>)) {
    const kind =
      choicesOf(field).join(field.type === "array" ? ", " : " | ") ||
      (field.type === "boolean" ? "y/n" : (field.format ?? field.type));
    const fallback = field.default === undefined ? "" : ` [${field.default}]`;
    if (field.description) tell(`  ${field.description}`);
    const typed = await ask(revealHidden(`${field.title ?? name} (${kind})${fallback}: `), signal);
    if (typed === null) return null;
    if (typed.trim()) values.push([name, toValue(field, typed.trim())]);
  }
  return { ...defaultsOf(schema), ...Object.fromEntries(values) };
}

function describe(question: Question): [text: string, verb: string] {
  switch (question.kind) {
    case "form":
      return [question.message, "Answer"];
    case "url":
      return [`${question.message}\n${question.url}`, `Open ${new URL(question.url).host}`];
    case "sampling_request": {
      const lines = question.messages.map(({ role, content }) => `${role}: ${contentText(content)}`);
      return [[`system: ${question.system}`, ...lines].join("\n"), `Send this to ${question.model}`];
    }
    case "sampling_reply":
      return [question.text, "Give this reply to the server"];
  }
}

async function askAbout(question: Question, signal: AbortSignal): Promise<QuestionReply> {
  const [text, verb] = describe(question);
  tell(revealHidden(`\nThe server "${question.server}" asks:\n${text.replace(/^/gm, "  | ")}`));
  if (!hasTerminal()) {
    tell("There is no terminal to answer on, so it was cancelled.");
    return { action: "cancel" };
  }
  const choice = (await ask(revealHidden(`${verb}? y = yes, n = decline, Enter = cancel: `), signal))
    ?.trim()
    .toLowerCase();
  if (choice !== "y") return { action: choice === "n" ? "decline" : "cancel" };
  const content = question.kind === "form" ? await fillIn(question.schema, signal) : {};
  return content ? { action: "accept", content } : { action: "cancel" };
}

/** Puts servers' questions to the terminal, one at a time. Without one, each is cancelled. */
export function answerQuestions({ events, questions }: Host): void {
  let current: { id: string; withdrawn: AbortController } | undefined;

  async function work(): Promise<void> {
    for (let [question] = questions.list(); question; [question] = questions.list()) {
      current = { id: question.id, withdrawn: new AbortController() };
      const reply = await askAbout(question, current.withdrawn.signal);
      await questions.reply(question.id, reply).catch((error) => tell(messageOf(error)));
    }
    current = undefined;
  }

  events.subscribe((event) => {
    if (event.type !== "questions") return;
    if (!current) void work();
    else if (!event.questions.some(({ id }) => id === current?.id)) current.withdrawn.abort();
  });
}
