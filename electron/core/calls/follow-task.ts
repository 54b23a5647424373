import { setTimeout as sleep } from "node:timers/promises";
import type { CallProgress } from "../../../shared/call.ts";
import { messageOf } from "../../../shared/errors.ts";
import type { JsonObject } from "../../../shared/json.ts";
import type { Events } from "../base/events.ts";
import type { Servers } from "../mcp/connection/servers.ts";
import type { CallEnd } from "../mcp/requests/aftermath.ts";
import type { ServerCall } from "../store/calls.ts";
import type { Results } from "./results.ts";

const RECONNECT_MS = 2_000;

/** Follows a call's task to its end, through lost connections. Stop cancels the task; quitting leaves it running. */
export async function followTask(
  { servers, events, results }: { servers: Servers; events: Events; results: Results },
  call: ServerCall,
  signal: AbortSignal,
): Promise<JsonObject | undefined> {
  const { server } = call.target;
  const { id, chatId, taskId } = call;
  let lastContact = Date.now();
  // A server that starts again has usually forgotten its tasks, and its death is then the better explanation.
  let death: CallEnd | undefined;
  const end = (ending: CallEnd): Promise<JsonObject | undefined> =>
    results.record(call, "in_task", (ending.status === "outcome_unknown" && death) || ending);
  const onProgress = (progress: CallProgress): void => events.emit({ type: "progress", callId: id, progress });

  while (!signal.aborted) {
    const connection = servers.find(server);
    let obstacle = `The server "${server}" is no longer set up.`;
    try {
      const client = await connection?.ready(signal);
      const onContact = (): void => {
        lastContact = Date.now();
        death = undefined;
      };
      const ending = await client?.caller.follow({ id, chatId, taskId: taskId ?? "", signal, onProgress, onContact });
      if (ending && ending.status !== "lost") return await end(ending);
      death ??= ending?.death;
      obstacle = ending?.reason ?? obstacle;
      await client?.check();
    } catch (error) {
      obstacle = messageOf(error);
    }
    if (signal.aborted) break;
    if (Date.now() - lastContact >= (connection?.callSeconds ?? 0) * 1_000) {
      const problem = { kind: "connection_lost", message: `Its task could not be followed. ${obstacle}` } as const;
      return end({ status: "outcome_unknown", problem });
    }
    onProgress({ progress: 0, message: `Waiting for the server. ${obstacle}` });
    await sleep(RECONNECT_MS, undefined, { signal }).catch(() => {});
  }
  return undefined;
}
