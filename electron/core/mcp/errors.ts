import { messageOf } from "../../../shared/errors.ts";
import type { FailureStep, ServerFailure } from "../../../shared/server.ts";

/** A failure whose step and remedy are known where it is thrown. */
export class StepError extends Error {
  readonly failure: Omit<ServerFailure, "stderr">;

  constructor(step: FailureStep, reason: string, fix: string) {
    super(reason);
    this.failure = { step, reason, fix };
  }
}

export class SignInNeeded extends Error {
  /** The scopes that the server says are missing. Empty when any valid sign-in would do. */
  readonly scopes: string[];

  constructor(message: string, scopes: string[] = []) {
    super(message);
    this.scopes = scopes;
  }
}

/** A later round of a request failed. Whatever that says of this round, the server has had the earlier ones. */
export class LaterRoundFailed extends Error {
  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }
}

export function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}
