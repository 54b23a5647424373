import { COMPACTS_AT } from "../context/compaction.ts";
import { toModelMessages } from "../context/history.ts";
import { prefixTokens } from "../context/prefix.ts";
import { messageTokens, sum } from "../context/tokens.ts";
import { toModelTool } from "../context/toolbox.ts";
import { calibration, loadHistory } from "../context/window-use.ts";
import { ModelError } from "../models/model.ts";
import type { Run } from "./run.ts";
import type { Services } from "./services.ts";
import { askModel, type EstimatedRequest, type Step } from "./ask-model.ts";
import { compact } from "./compact.ts";
import { setUpTurn, type TurnSetup } from "./turn-setup.ts";

/** With the tokens that its history takes, and the room that there is for history. */
interface SizedRequest extends EstimatedRequest {
  used: number;
  room: number;
}

/** One step of a turn, in a request that fits the model's window. */
export async function takeStep(services: Services, run: Run): Promise<Step> {
  const setup = await setUpTurn(services, run);
  let sized = buildRequest(services, run, setup);
  const { room, used } = sized;
  const isFilling = room > 0 && used > room * COMPACTS_AT;
  if (isFilling && (await compact(services, run, setup, { room, cause: "filling" })))
    sized = buildRequest(services, run, setup);
  try {
    return await askModel(services, run, setup, sized);
  } catch (error) {
    // The window is smaller than Foyer was told, and all that is known of it is that this much did not fit.
    const isFull = error instanceof ModelError && error.kind === "context_full";
    if (!isFull || !(await compact(services, run, setup, { room: sized.used, cause: "refused" }))) throw error;
    return askModel(services, run, setup, buildRequest(services, run, setup));
  }
}

/** Summarises a whole chat at the person's wish. */
export async function compactByHand(services: Services, run: Run): Promise<void> {
  const setup = await setUpTurn(services, run);
  await compact(services, run, setup, { room: buildRequest(services, run, setup).room, cause: "asked" });
}

function buildRequest({ store, settings }: Services, run: Run, { prefix, target }: TurnSetup): SizedRequest {
  const history = loadHistory(store, run.chatId, run.history);
  run.history = history;
  const messages = toModelMessages(history, target);
  const fixed = prefixTokens(prefix);
  const used = sum(messages.map(messageTokens));
  const { reasoningEffort } = settings.value;
  const request = { system: prefix.system, tools: prefix.tools.map(toModelTool), messages, reasoningEffort };
  const { ratio, overhead } = calibration(history, target);
  return { request, estimate: fixed + used, used, room: (target.window - overhead) / ratio - fixed };
}
