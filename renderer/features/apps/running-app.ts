import { AppBridge, type McpUiHostContext, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
import { version } from "../../../package.json";
import { type Call, serverOf } from "../../../shared/call.ts";
import { messageOf } from "../../../shared/errors.ts";
import { MAX_APP_STATE_BYTES, type OpenAppView } from "../../../shared/ipc-apps.ts";
import { rounded } from "../../../shared/json.ts";
import { request } from "../../bridge/request.ts";
import { outcomeOf } from "../../ui/calls/outcome.ts";
import { answerChatRequests, type Person } from "./chat-requests.ts";
import { darkScheme, hostContext, MAX_INLINE_HEIGHT } from "./host-context.ts";
import { answerServerRequests, ignoreClosed } from "./server-requests.ts";
import { forApp, toolResultOf } from "./tool-result.ts";

// The origin that it keeps is its own. Forms may fire their events, and the policy lets none be submitted.
const SANDBOX = "allow-scripts allow-same-origin allow-forms";
const MIN_HEIGHT = 40;
const HANDSHAKE_MS = 10_000;
const TEARDOWN_MS = 1_000;

/** What surrounds a view in the window. */
export interface AppHandlers extends Pick<Person, "agreesTo"> {
  onReady(canBeFullSize: boolean): void;
  onHeight(height: number): void;
  onFullSize(isFullSize: boolean): void;
  onFailure(reason: string): void;
  onDismiss(): void;
}

/** A view's frame and the conversation with it. React does not own the frame, which has to outlive its place. */
export class RunningApp {
  readonly #frame = document.createElement("iframe");
  readonly #listening = new AbortController();
  readonly #resizes = new ResizeObserver(() => this.#tellContext());
  readonly #view: OpenAppView;
  readonly #handlers: AppHandlers;
  readonly #bridge: AppBridge;
  #call: Call;
  #isReady = false;
  #isFullSize = false;
  #handshakeTimer?: number;

  constructor(place: HTMLElement, view: OpenAppView, call: Call, handlers: AppHandlers) {
    this.#view = view;
    this.#call = call;
    this.#handlers = handlers;
    this.#frame.title = `${call.tool}, from ${serverOf(call)}`;
    this.#frame.sandbox.value = SANDBOX;
    this.#frame.referrerPolicy = "no-referrer";
    this.#frame.src = view.url;
    place.append(this.#frame);

    const inChat = call.chatId !== null && {
      message: { text: {} },
      updateModelContext: { text: {}, structuredContent: {} },
    };
    const capabilities = {
      openLinks: {},
      serverTools: {},
      serverResources: {},
      logging: {},
      sandbox: { csp: view.domains, permissions: {} },
      viewState: { maxBytes: MAX_APP_STATE_BYTES },
      ...inChat,
    };
    // Given a client, the bridge would pass on every call unapproved.
    this.#bridge = new AppBridge(null, { name: "Foyer", version }, capabilities, {
      hostContext: { ...this.#context(), viewState: rounded(view.state) },
    });
    this.#answerRequests();
    this.#watchFrame();
    const peer = this.#frame.contentWindow as Window;
    this.#bridge.connect(new PostMessageTransport(peer, peer)).catch((error) => handlers.onFailure(messageOf(error)));
  }

  /** Only a chat has a space that a view can fill and still leave approvals in sight. */
  get #mayBeFullSize(): boolean {
    return this.#call.chatId !== null;
  }

  get #canBeFullSize(): boolean {
    const modes = this.#view.displayModes ?? this.#bridge.getAppCapabilities()?.availableDisplayModes;
    return this.#mayBeFullSize && (modes?.includes("fullscreen") ?? true);
  }

  #isPersonActing(): boolean {
    return document.activeElement === this.#frame && navigator.userActivation.isActive;
  }

  #context(): McpUiHostContext {
    const { clientWidth: width, clientHeight: height } = this.#frame;
    return hostContext(this.#call, { isFullSize: this.#isFullSize, canBeFullSize: this.#mayBeFullSize, width, height });
  }

  #tellContext(): void {
    if (this.#isReady) this.#bridge.setHostContext(this.#context());
  }

  #answerRequests(): void {
    const bridge = this.#bridge;
    const handlers = this.#handlers;
    answerServerRequests(bridge, this.#view.id);
    answerChatRequests(bridge, this.#call, { agreesTo: handlers.agreesTo, isActing: () => this.#isPersonActing() });
    bridge.oninitialized = () => {
      clearTimeout(this.#handshakeTimer);
      this.#isReady = true;
      handlers.onReady(this.#canBeFullSize);
      this.#tellContext();
      bridge.sendToolInput({ arguments: forApp(this.#call.arguments) }).catch(ignoreClosed);
      this.#tellOutcome();
    };
    bridge.onsizechange = ({ height }) => {
      if (height === undefined || this.#isFullSize) return;
      handlers.onHeight(Math.min(Math.max(Math.ceil(height), MIN_HEIGHT), MAX_INLINE_HEIGHT));
    };
    bridge.onrequestdisplaymode = async ({ mode }) => {
      // Growing takes a click, so that a view cannot hide the conversation by itself.
      const mayGrow = mode === "fullscreen" && this.#canBeFullSize && this.#isPersonActing();
      if (mayGrow || mode === "inline") {
        this.#isFullSize = mayGrow;
        handlers.onFullSize(mayGrow);
      }
      return { mode: this.#isFullSize ? "fullscreen" : "inline" };
    };
    bridge.onrequestteardown = handlers.onDismiss;
  }

  #watchFrame(): void {
    const { signal } = this.#listening;
    const fail = this.#handlers.onFailure;
    let hasLoaded = false;
    const onLoad = (): void => {
      if (hasLoaded) fail("It tried to leave its page.");
      hasLoaded = true;
      if (this.#isReady) return;
      this.#handshakeTimer ??= window.setTimeout(
        () => fail("Its page loaded, but never contacted Foyer."),
        HANDSHAKE_MS,
      );
    };
    this.#frame.addEventListener("load", onLoad, { signal });
    darkScheme.addEventListener("change", () => this.#tellContext(), { signal });
    this.#resizes.observe(this.#frame);
  }

  #tellOutcome(): void {
    const { finishedAt, result, problem, status } = this.#call;
    if (!this.#isReady || finishedAt === null) return;
    if (!result || problem?.exit) {
      const reason = problem?.message || outcomeOf(this.#call).label;
      this.#bridge.sendToolCancelled({ reason }).catch(ignoreClosed);
      return;
    }
    request("content.get", { id: result.id }).then(
      (content) => this.#bridge.sendToolResult(toolResultOf(content, status === "failed")).catch(ignoreClosed),
      (error) => this.#handlers.onFailure(messageOf(error)),
    );
  }

  update(call: Call, isFullSize: boolean): void {
    const hasJustEnded = this.#call.finishedAt === null && call.finishedAt !== null;
    this.#call = call;
    this.#isFullSize = isFullSize;
    this.#tellContext();
    if (hasJustEnded) this.#tellOutcome();
  }

  /** Must be called while the frame is still in the page. The view gets a moment, out of sight, to save its work. */
  async close(): Promise<void> {
    this.#listening.abort();
    this.#resizes.disconnect();
    clearTimeout(this.#handshakeTimer);
    if (this.#isReady && this.#frame.isConnected) {
      this.#isReady = false;
      this.#frame.hidden = true;
      // Unlike any other move, this one does not unload the frame.
      document.body.moveBefore(this.#frame, null);
      await this.#bridge.teardownResource({}, { timeout: TEARDOWN_MS }).catch(ignoreClosed);
    }
    this.#frame.remove();
    await this.#bridge.close();
  }
}
