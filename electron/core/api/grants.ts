import type { ChatGrants, GroupChoice, GroupOffer } from "../../../shared/grants.ts";
import type { Host } from "../host.ts";
import { chatGrants, revokeGrants } from "../scope/chat-grants.ts";
import { confirmGroup, groupOffers } from "../scope/groups.ts";

/** Letting servers work together, and seeing and revoking what a chat may do unasked. */
export class GrantsApi {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  groupOffers(target: { chatId: string } | { project: string }): GroupOffer[] {
    return groupOffers(this.#host, target);
  }

  /** Returns the chats whose turns go on. */
  confirmGroup(choice: GroupChoice): string[] {
    confirmGroup(this.#host, choice);
    return this.#host.decisions.releaseWaiting();
  }

  of(chatId: string): ChatGrants {
    return chatGrants(this.#host, chatId);
  }

  revoke(chatId: string, ids: string[]): void {
    revokeGrants(this.#host, chatId, ids);
    // What waits may now do so for another reason.
    this.#host.decisions.releaseWaiting();
  }
}
