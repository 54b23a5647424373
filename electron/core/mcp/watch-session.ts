import { setTimeout as sleep } from "node:timers/promises";
import { ProtocolError, SdkError, SdkErrorCode, SseError } from "@modelcontextprotocol/client";
import { SignInNeeded } from "./failure.ts";
import { httpStatusOf, ServerEnded, type Session } from "./handshake.ts";
import { ServerProcess } from "./server-process.ts";
import { lossOf } from "./wire.ts";

const HEARTBEAT_MS = 15_000;
const ANSWER_MS = 10_000;
const RESUBSCRIBE_MS = 1_000;

export interface Watcher {
  signal: AbortSignal;
  /** A server that is working on a call may be too busy to answer anything else. */
  isBusy(): boolean;
  onToolsChanged(): void;
  onLost(error: unknown): void;
}

export interface Watch {
  /** Resolves once changes will be heard of. */
  subscribed: Promise<unknown>;
  /** Finds out now whether the server is still there. */
  check(): Promise<void>;
}

/** Notices when a server's tools change and when it goes away. HTTP says neither unless it is asked. */
export function watchSession({ client, transport, dialect }: Session, watcher: Watcher): Watch {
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

  const subscribed = Promise.withResolvers<void>();
  async function subscribe(): Promise<void> {
    for (let round = 0; !signal.aborted; round++) {
      const subscription = await client
        .listen({ toolsListChanged: true }, { signal, timeout: ANSWER_MS })
        .catch(() => null);
      subscribed.resolve();
      if (subscription && round > 0) watcher.onToolsChanged();
      await subscription?.closed;
      await check();
      await sleep(subscription ? RESUBSCRIBE_MS : HEARTBEAT_MS, undefined, { signal }).catch(() => {});
    }
  }

  client.setNotificationHandler("notifications/tools/list_changed", watcher.onToolsChanged);
  client.onclose = () =>
    lost(isLocal && transport.ending ? new ServerEnded(transport.ending) : new Error("it closed."));
  // On HTTP+SSE the session ends with its stream.
  client.onerror = (error) => (error instanceof SseError ? lost(error) : void check());
  if (dialect === "modern" && client.getServerCapabilities()?.tools?.listChanged) void subscribe();
  else subscribed.resolve();
  if (!isLocal) {
    const heartbeat = setInterval(check, HEARTBEAT_MS);
    signal.addEventListener("abort", () => clearInterval(heartbeat));
  }
  return { subscribed: subscribed.promise, check };
}
