import { messageOf } from "../../../shared/errors.ts";
import { networkFaultOf } from "../network.ts";
import { ModelError } from "./model.ts";

export interface ProviderPlace {
  name: string;
  baseUrl: string;
  modelId: string;
}

interface HttpFailure {
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  message?: string;
}

function retryAfterMs(headers: Record<string, string> = {}): number {
  const value = headers["retry-after"] ?? "";
  const ms = Number(headers["retry-after-ms"]) || Number(value) * 1_000 || Date.parse(value) - Date.now();
  return Math.max(ms || 0, 0);
}

/** Turns whatever a provider threw, or sent in the middle of a stream, into a plain message with a way forward. */
export function explainProviderError(error: unknown, { name, baseUrl, modelId }: ProviderPlace): ModelError {
  if (error instanceof ModelError) return error;
  const fault = networkFaultOf(error);
  if (fault?.isBeforeSending) {
    return new ModelError(
      "network",
      `Cannot reach ${name} at ${baseUrl}: ${fault.reason}. Check that it is running, and its address in Settings.`,
    );
  }
  if (fault) return new ModelError("network", `The connection to ${name} was lost: ${fault.reason}.`, 0);

  const { statusCode: status, responseHeaders, responseBody = "", message } = (error ?? {}) as HttpFailure;
  const said = `It said: ${(message || responseBody || messageOf(error)).slice(0, 600)}`;
  const mentions = (pattern: RegExp): boolean => pattern.test(`${message} ${responseBody}`);
  if (status === 402 || mentions(/insufficient_quota|credit balance/i)) {
    return new ModelError(
      "quota",
      `The quota at ${name} is used up. Add credit there, or choose another model. ${said}`,
    );
  }
  if (status === 401 || status === 403) {
    return new ModelError("auth", `${name} refused the API key. Correct it in Settings. ${said}`);
  }
  if (status !== 429 && mentions(/context[ _](length|size|window)|prompt is too long/i)) {
    return new ModelError(
      "context_full",
      `This chat is too long for ${modelId}. Start a new one, or choose a larger model. ${said}`,
    );
  }
  if (status === 404) {
    return new ModelError(
      "unknown_model",
      `${name} has no model "${modelId}" at ${baseUrl}. Check both in Settings. ${said}`,
    );
  }
  const isPassing = status === 408 || status === 429 || (status ?? 0) >= 500;
  const summary = status && status >= 400 ? `${name} answered with HTTP ${status}.` : `${name} broke off its answer.`;
  return new ModelError("provider", `${summary} ${said}`, isPassing ? retryAfterMs(responseHeaders) : undefined);
}
