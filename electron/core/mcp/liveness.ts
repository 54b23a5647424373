import { ProtocolError, SdkError, SdkErrorCode, SseError } from "@modelcontextprotocol/client";
import { SignInNeeded } from "./failure.ts";
import { httpStatusOf, ServerEnded, type Session } from "./handshake.ts";
import { ServerProcess } from "./server-process.ts";
import { lossOf } from "./wire.ts";

const HEARTBEAT_MS = 15_000;
const ANSWER_MS = 10_000;

export interface Watcher {
  signal: AbortSignal;
  /** A server that is working on a call may be too busy to answer anything else. */
  isBusy(): boolean;
  onLost(error: unknown): void;
}

/** Notices when a server goes away, which HTTP does not say unless it is asked. Returns a way to ask now. */
export function watchLiveness({ client, transport, dialect }: Session, watcher: Watcher): () => Promise<void> {
  const { signal } = watcher;
  const isLocal = transport instanceof ServerProcess;
  const lost = (error: unknown): void => {
    if (!signal.aborted) watcher.onLost(error);
  };

  async function ask(): Promise<void> {
    try {
      const options = { signal, timeout: ANSWER_MS };
      await (dialect === "modern" ? client.discover(options) : client.ping(options));
    } catch (error) {
      const isAnswer =
        (error instanceof ProtocolError && !lossOf(error)) ||
        httpStatusOf(error) === 429 ||
        (error instanceof SignInNeeded && error.scopes.length > 0);
      const isSlow = error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
      if (!isAnswer && !(isSlow && watcher.isBusy())) lost(error);
    }
  }
  let asking: Promise<void> | undefined;
  const check = async (): Promise<void> => {
    if (isLocal || signal.aborted) return;
    asking ??= ask().finally(() => {
      asking = undefined;
    });
    return asking;
  };

  client.onclose = () =>
    lost(isLocal && transport.ending ? new ServerEnded(transport.ending) : new Error("it closed."));
  // On HTTP+SSE the session ends with its stream.
  client.onerror = (error) => (error instanceof SseError ? lost(error) : void check());
  if (!isLocal) {
    const heartbeat = setInterval(check, HEARTBEAT_MS);
    signal.addEventListener("abort", () => clearInterval(heartbeat));
  }
  return check;
}
