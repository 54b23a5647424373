import type { Request } from "../../../shared/ipc.ts";
import type { Edit } from "./jsonc.ts";

export function providerEdits({
  name,
  baseUrl,
  apiKey,
  model,
  contextWindow,
}: Request<"settings.saveProvider">): Edit[] {
  if (name.includes("/")) throw new Error("A provider's name cannot hold a slash.");
  if (!/^(https?:\/\/.|\$\{)/i.test(baseUrl)) throw new Error("The address must start with http:// or https://.");
  const field = (key: string, value: unknown): Edit => [["providers", name, key], value];
  return [
    field("type", "openai-compatible"),
    field("baseUrl", baseUrl),
    ...(apiKey === undefined ? [] : [field("apiKey", apiKey || undefined)]),
    field("contextWindow", contextWindow ?? undefined),
    [["model"], `${name}/${model}`],
  ];
}
