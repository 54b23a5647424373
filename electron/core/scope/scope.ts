import type { Chat, Switch } from "../../../shared/chat.ts";
import type { Flow, Rules } from "../../../shared/trust.ts";
import { ConfigError } from "../config/config-file.ts";
import type { Settings } from "../config/settings.ts";
import type { Grant } from "../store/grants.ts";
import type { Store } from "../store/store.ts";
import type { GuardedFiles } from "../trust/guarded-files.ts";

/** Everything that bounds a turn or a call. The request and the ruling read this, and no setting or rule besides. */
export interface Scope extends Rules, Pick<Settings, "reasoningEffort" | "toolMode" | "pinnedTools" | "stepLimit"> {
  /** The chat's own choice. Null follows the default. */
  model: string | null;
  /** The person's addition to the system prompt. */
  instructions: string | undefined;
  /** The servers and tools that it does without, beyond those that servers.json switches off. */
  switchedOff: Switch[];
  /** Why rules.json cannot be read. Its last accepted deny rules still hold. */
  rulesProblem: string | null;
  /** What the person allowed for this chat alone. */
  grants: Grant[];
  chatFlows: Flow[];
  /** The running command's `--allow` patterns. */
  allowed: string[];
  spendingCap: number | null;
}

type ChatChoices = Pick<Chat, "model" | "switchedOff" | "spendingCap">;

/** Makes a scope from the files, the chat and the command's flags. */
export class Scopes {
  readonly #store: Store;
  readonly #config: GuardedFiles;
  readonly #allowed: string[];

  constructor(store: Store, config: GuardedFiles, allowed: string[]) {
    this.#store = store;
    this.#config = config;
    this.#allowed = allowed;
  }

  /**
   * As things stand now: the files are read again, so whatever a person revokes stops at once. That can accept or hold
   * an edit, so get the scope before a transaction that might be rolled back. A null `chatId` is outside any chat.
   */
  of(chatId: string | null): Scope {
    const { chats, grants } = this.#store;
    if (chatId === null) return this.ofNewChat({});
    return { ...this.ofNewChat(chats.get(chatId)), grants: grants.of(chatId), chatFlows: grants.flows(chatId) };
  }

  ofNewChat({ model = null, switchedOff = [], spendingCap = null }: Partial<ChatChoices>): Scope {
    this.#config.catchUp();
    const { settings, rules } = this.#config.files;
    const { systemPrompt, reasoningEffort, toolMode, pinnedTools, stepLimit } = settings.value;
    return {
      ...rules.value,
      rulesProblem: rules.problem && new ConfigError(rules.problem).message,
      grants: [],
      chatFlows: [],
      allowed: this.#allowed,
      model,
      switchedOff,
      spendingCap,
      instructions: systemPrompt,
      reasoningEffort,
      toolMode,
      pinnedTools,
      stepLimit,
    };
  }
}
