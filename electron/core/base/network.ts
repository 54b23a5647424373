import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import { getCACertificates, setDefaultCACertificates } from "node:tls";
import { getProxyForUrl } from "proxy-from-env";
import type { Dispatcher } from "undici";

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** The address of the proxy that the operating system would use for a URL, or "" for none. */
export type SystemProxy = (url: string) => Promise<string>;

export function isLoopback({ hostname }: URL): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

async function proxyFor(url: URL, systemProxy: SystemProxy | undefined): Promise<string> {
  if (isLoopback(url)) return "";
  const isSetInEnvironment = Object.entries(process.env).some(
    ([name, value]) => value && /^(https?|all)_proxy$/i.test(name),
  );
  return isSetInEnvironment || !systemProxy ? getProxyForUrl(url.href) : systemProxy(url.href);
}

let hasSystemCertificates = false;

/** Put off until the first secure request, because reading the system's store is slow. */
function trustSystemCertificates(): void {
  if (hasSystemCertificates) return;
  hasSystemCertificates = true;
  setDefaultCACertificates([...getCACertificates("default"), ...getCACertificates("system")]);
}

// A TLS error after the handshake leaves the socket open, and undici would wait on it until the other side closed.
subscribe("undici:client:connected", (message) => {
  const { socket } = message as { socket: Socket };
  socket.once("error", () => socket.destroy());
});

/** The failures of requests of which no byte was written, to any address. */
const unsent = new WeakSet<Error>();

/** Tells when a request has its connection, past any proxy and handshake, and is about to be written to it. */
function onWriting(listener: () => void): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (options, handler) => {
    const start = handler.onRequestStart?.bind(handler);
    handler.onRequestStart = (controller, context) => {
      listener();
      start?.(controller, context);
    };
    return dispatch(options, handler);
  };
}

let loading: Promise<typeof import("undici")> | undefined;
let sharesClasses = false;

export function loadUndici(): Promise<typeof import("undici")> {
  loading ??= sharesClasses ? loadAndInstall() : import("undici");
  return loading;
}

async function loadAndInstall(): Promise<typeof import("undici")> {
  // undici itself would look at this one as it loads.
  Reflect.deleteProperty(globalThis, "Headers");
  const undici = await import("undici");
  undici.install();
  return undici;
}

/**
 * Has `loadUndici` make undici's `Headers`, `Response` and the like the global ones, since Node compiles a second undici
 * when one of its own is first looked at. For a process that has not used the network yet.
 */
export function shareFetchClasses(): void {
  sharesClasses = true;
}

/** The one way out to the network, for servers, sign-in and providers alike. */
export function createFetch(systemProxy?: SystemProxy): Fetch {
  const dispatchers = new Map<string, Dispatcher>();
  // Callers keep their own deadlines: a slow model or a quiet stream is not a failure.
  const patience = { headersTimeout: 0, bodyTimeout: 0 };

  return async (address, init) => {
    const url = new URL(address);
    const [undici, proxy] = await Promise.all([loadUndici(), proxyFor(url, systemProxy)]);
    if (url.protocol === "https:") trustSystemCertificates();
    const dispatcher =
      dispatchers.get(proxy) ??
      (proxy ? new undici.ProxyAgent({ uri: proxy, ...patience }) : new undici.Agent(patience));
    dispatchers.set(proxy, dispatcher);
    let mayHaveLeft = false;
    const watched = dispatcher.compose(
      onWriting(() => {
        mayHaveLeft = true;
      }),
    );
    const response = await undici.fetch(url, { ...(init as object), dispatcher: watched }).catch((error: unknown) => {
      // The cause, since some SDKs throw that alone.
      if (!mayHaveLeft && error instanceof Error && error.cause instanceof Error) unsent.add(error.cause);
      throw error;
    });
    // The SDKs test for the global class, which is not the one in the undici package.
    const { status, statusText, headers } = response;
    const rewrapped = new Response(response.body as ReadableStream | null, {
      status,
      statusText,
      headers: [...headers],
    });
    return Object.defineProperty(rewrapped, "url", { value: response.url });
  };
}

export interface NetworkFault {
  code: string;
  isTls: boolean;
  /** The request provably never left. No code shows that: most can also arise in the middle of a response. */
  isBeforeSending: boolean;
  reason: string;
}

const TLS_FAULT = /CERT|^ERR_SSL|^ERR_TLS|^UNABLE_TO_/;
const CONNECT_FAULTS: Record<string, string> = {
  ECONNREFUSED: "the connection was refused",
  ENOTFOUND: "its host name was not found",
  EAI_AGAIN: "its host name could not be looked up",
  UND_ERR_CONNECT_TIMEOUT: "the connection timed out",
};

/** Where a host has several addresses, Node gathers their failures in one error, which has no message. */
function failuresIn(error: Error): NodeJS.ErrnoException[] {
  return error instanceof AggregateError ? error.errors : [error];
}

/** Digs the system's own error out of the layers that wrap it, such as "fetch failed". */
export function networkFaultOf(error: unknown): NetworkFault | null {
  let isBeforeSending = false;
  for (let layer = error; layer instanceof Error; layer = layer.cause) {
    isBeforeSending ||= unsent.has(layer);
    const { code } = layer as NodeJS.ErrnoException;
    if (typeof code !== "string") continue;
    const isTls = TLS_FAULT.test(code);
    if (!isTls && !/^(E[A-Z]+|EAI_\w+|UND_ERR_\w+)$/.test(code)) continue;
    const neverConnected = failuresIn(layer).every(({ syscall }) => syscall === "connect");
    const words = CONNECT_FAULTS[code] ?? (neverConnected ? "no connection could be made" : layer.message.trim());
    return { code, isTls, isBeforeSending, reason: `${words} (${code})` };
  }
  return null;
}
