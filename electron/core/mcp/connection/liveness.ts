import { SseError } from "@modelcontextprotocol/client";
import { settlesWithin } from "../../base/waiting.ts";
import { SignInNeeded } from "../errors.ts";
import { httpStatusOf, isSessionExpired } from "../transport/http-errors.ts";
import { ServerEnded, ServerProcess } from "../transport/server-process.ts";
import { isServerError, type Session } from "../transport/session.ts";

const HEARTBEAT_MS = 15_000;
const ANSWER_MS = 10_000;
const LOCAL_ANSWER_MS = 1_000;
/** Long enough for parallel calls that were all refused to end. */
const BUSY_WAIT_MS = 2_000;

export interface LivenessOptions {
  signal: AbortSignal;
  /** A running call has its own stream and time limit, and may succeed although a heartbeat fails. */
  isBusy(): boolean;
  idle(): Promise<void>;
  onLost(error: unknown): void;
}

/** Even a refusal shows that the server is there. */
function isAnswer(error: unknown, { transport }: Session): boolean {
  if (isServerError(error)) return true;
  if (error instanceof SignInNeeded) return error.scopes.length > 0;
  const status = httpStatusOf(error) ?? 0;
  return status >= 400 && status < 500 && status !== 401 && !isSessionExpired(error, transport);
}

/** Notices when a server goes away, which HTTP does not say unless it is asked. Returns a way to ask now. */
export function watchLiveness(session: Session, options: LivenessOptions): () => Promise<void> {
  const { sdk, transport } = session;
  const { signal } = options;
  const lost = (error: unknown): void => {
    if (!signal.aborted) options.onLost(error);
  };
  const ping = (timeout: number): Promise<unknown> => session.ping({ signal, timeout });

  if (transport instanceof ServerProcess) {
    sdk.onclose = () => lost(transport.ending ? new ServerEnded(transport.ending) : new Error("it closed."));
    // Only its exit counts against a local server. The question waits for one that is on its way out.
    return async () => {
      if (transport.isOpen) await ping(LOCAL_ANSWER_MS).catch(() => {});
      if (!transport.isOpen) await transport.closed;
    };
  }

  let askingAgain: Promise<void> | undefined;
  async function ask(): Promise<void> {
    try {
      await ping(ANSWER_MS);
    } catch (error) {
      if (isAnswer(error, session)) return;
      if (!options.isBusy()) return lost(error);
      askingAgain ??= options.idle().then(() => {
        askingAgain = undefined;
        return signal.aborted ? undefined : ask();
      });
      await settlesWithin(askingAgain, BUSY_WAIT_MS, signal);
    }
  }
  let asking: Promise<void> | undefined;
  const check = async (): Promise<void> => {
    if (signal.aborted) return;
    asking ??= ask().finally(() => {
      asking = undefined;
    });
    return asking;
  };

  sdk.onclose = () => lost(new Error("it closed."));
  // On HTTP+SSE the session ends with its stream.
  sdk.onerror = (error) => (error instanceof SseError ? lost(error) : void check());
  const heartbeat = setInterval(check, HEARTBEAT_MS);
  signal.addEventListener("abort", () => clearInterval(heartbeat));
  return check;
}
