import { setTimeout as sleep } from "node:timers/promises";
import { isJsonObject, type JsonObject, optionalText } from "../../../../shared/json.ts";
import { toDouble } from "../../../../shared/numbers.ts";
import { asResult, isServerError } from "../transport/session.ts";
import type { Operation, Requester } from "./requester.ts";

const [MIN_POLL_MS, DEFAULT_POLL_MS, MAX_POLL_MS] = [100, 1_000, 60_000];

export type TaskEnd = { status: "answered"; result: JsonObject } | { status: "failed"; message: string };

/** The handle in a call's result, in the extension's form or in that of 2025-11-25. */
export function taskIdIn(result: JsonObject, isModern: boolean, askedForTask: boolean): string | undefined {
  const task = isModern ? result.resultType === "task" && result : askedForTask && result.task;
  return isJsonObject(task) ? optionalText(task.taskId) : undefined;
}

function failure(...causes: (string | false | undefined)[]): TaskEnd {
  return {
    status: "failed",
    message: `The task failed: ${[...new Set(causes.filter(Boolean))].join("; ") || "no reason given"}`,
  };
}

/** Polls a task to its end, answering its questions. It only reads, so it can be repeated after any break. */
export async function pollTask(
  requester: Requester,
  operation: Operation,
  isModern: boolean,
  onStatus: (message: string | undefined) => void,
): Promise<TaskEnd> {
  const { taskId = "", signal } = operation;
  const answered = new Set<string>();
  let wasRefused = false;
  for (;;) {
    const task = await requester.send("tasks/get", { taskId }, operation);
    const { status, result, error, inputRequests } = task;
    const said = optionalText(task.statusMessage);
    operation.extend();
    onStatus(said);

    if (status === "cancelled")
      return { status: "failed", message: `The server cancelled the task. ${said ?? ""}`.trim() };
    // On 2025-11-25 the result and the questions come through a request that waits for the task's end.
    if (!isModern && status !== "working") {
      try {
        return {
          status: "answered",
          result: await operation.pausedFor(requester.send("tasks/result", { taskId }, operation)),
        };
      } catch (refusal) {
        if (!isServerError(refusal)) throw refusal;
        if (status === "failed") return failure(said, refusal.message);
        if (wasRefused) throw refusal;
        // A task that was waiting for input may have failed since, which the next poll shows.
        wasRefused = true;
      }
    }
    if (isModern && status === "completed") return { status: "answered", result: asResult(result) };
    if (status === "failed") return failure(said, isJsonObject(error) && optionalText(error.message));
    const fresh = Object.entries(isJsonObject(inputRequests) ? inputRequests : {}).filter(
      ([key]) => !answered.has(key),
    );
    if (fresh.length > 0) {
      const inputResponses = await requester.answerAll(Object.fromEntries(fresh), operation);
      await requester.send("tasks/update", { taskId, inputResponses }, operation);
      for (const [key] of fresh) answered.add(key);
    }
    const suggested = toDouble(task.pollIntervalMs ?? task.pollInterval) || DEFAULT_POLL_MS;
    await operation.pausedFor(sleep(Math.min(Math.max(suggested, MIN_POLL_MS), MAX_POLL_MS), undefined, { signal }));
  }
}
