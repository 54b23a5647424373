import { messageIdOf } from "../../../shared/call.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { StoredCall } from "../store/calls.ts";
import type { Store } from "../store/store.ts";

function identity({ target, tool, arguments: own }: StoredCall, values = own): string {
  return fingerprint([target, tool, values]);
}

function identities(sent: StoredCall[]): Set<string> {
  return new Set(sent.flatMap((call) => [identity(call), identity(call, call.proposedArguments ?? call.arguments)]));
}

/** Whether the same call has fallen into doubt since this one was made. Its first ruling knew of the earlier ones. */
export function fellIntoDoubt({ calls }: Store, call: StoredCall): boolean {
  return identities(calls.inDoubt(call.chatId ?? "", call.createdAt)).has(identity(call));
}

/** The calls that a chat must not send again unasked. It reads them once, so it is good for one transaction. */
export class Repeats {
  readonly #store: Store;
  readonly #chatId: string;
  #inDoubt: Set<string> | undefined;
  readonly #onOtherBranches = new Map<string, Set<string>>();

  constructor(store: Store, chatId: string | null) {
    this.#store = store;
    this.#chatId = chatId ?? "";
  }

  isInDoubt(call: StoredCall): boolean {
    this.#inDoubt ??= identities(this.#store.calls.inDoubt(this.#chatId));
    return this.#inDoubt.has(identity(call));
  }

  isOnOtherBranch(call: StoredCall): boolean {
    if (messageIdOf(call) === null) return false;
    const { tool } = call;
    const sent =
      this.#onOtherBranches.get(tool) ?? identities(this.#store.calls.sentOnOtherBranches(this.#chatId, tool));
    this.#onOtherBranches.set(tool, sent);
    return sent.has(identity(call));
  }
}
