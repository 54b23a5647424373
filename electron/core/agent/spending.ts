import type { Usage } from "../../../shared/chat.ts";
import { sum } from "../context/tokens.ts";
import { ModelError } from "../models/model.ts";
import type { Models } from "../models/models.ts";
import type { Store } from "../store/store.ts";
import type { TurnSetup } from "./turn-setup.ts";

/** The usage of some requests together, with their cost. Null when a provider did not count one. */
export async function priced(models: Models, model: string, usages: (Usage | null)[]): Promise<Usage | null> {
  const counted = usages.filter((usage) => usage !== null).filter(({ input, output }) => input + output > 0);
  if (counted.length < usages.length) return null;
  const costs = await Promise.all(counted.map((usage) => models.costOf(model, usage)));
  const total = (field: "input" | "output" | "cacheRead" | "cacheWrite"): number => sum(counted.map((it) => it[field]));
  return {
    input: total("input"),
    output: total("output"),
    cacheRead: total("cacheRead"),
    cacheWrite: total("cacheWrite"),
    cost: costs.includes(null) ? null : sum(costs as number[]),
  };
}

/** Throws rather than let a chat with a cap make one more request that the cap would not allow, or could not count. */
export async function checkSpendingCap(
  store: Store,
  models: Models,
  { turn: { chatId, model }, scope: { spendingCap } }: TurnSetup,
): Promise<void> {
  if (spendingCap === null) return;
  const stop = (message: string): ModelError => new ModelError("spending_cap", message);
  if (!(await models.hasPrice(model)))
    throw stop(
      `The price of ${model} is unknown, so this chat's cap cannot be kept. Set its price, or remove the cap.`,
    );
  const head = store.messages.head(chatId);
  if (head?.role === "assistant" && head.status === "complete" && head.model === model && !head.usage)
    throw stop(
      "The provider does not report what it used, so this chat's cap cannot be kept. Remove the cap to go on.",
    );
  const { cost } = store.messages.spending(chatId);
  if (cost >= spendingCap)
    throw stop(
      `This chat has cost $${cost.toFixed(cost < 1 ? 4 : 2)}, and its cap is $${spendingCap}. Raise the cap to go on.`,
    );
}
