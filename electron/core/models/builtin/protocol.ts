import type { TurnErrorKind } from "../../../../shared/chat.ts";
import type { StepEvent } from "../model.ts";

export interface Sampling {
  temperature: number;
  topP?: number;
  topK?: number;
}

/** A worker serves one of these for its whole life. */
export interface LocalModel {
  name: string;
  path: string;
  contextWindow: number;
  sampling?: Sampling;
}

/** `request` is a `ModelRequest` as JSON text, since the channel would round its numbers. */
export type ToWorker = { type: "step"; model: LocalModel; request: string } | { type: "stop" };

/** Every step ends with exactly one `finish`, `stopped` or `failed`. */
export type FromWorker = StepEvent | { type: "stopped" } | { type: "failed"; kind: TurnErrorKind; message: string };
