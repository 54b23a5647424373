import type { Bridge, Channel, Request, Responses } from "../../shared/ipc.ts";
import { packNumbers, unpackNumbers } from "../../shared/ipc-numbers.ts";

declare global {
  interface Window {
    foyer: Bridge;
  }
}

/** Asks the main process, and throws its reason when it refuses. */
export async function request<C extends Channel>(channel: C, payload: Request<C>): Promise<Responses[C]> {
  const reply = await window.foyer.invoke(channel, packNumbers(payload));
  if (!reply.ok) throw new Error(reply.error);
  return unpackNumbers(reply.value);
}
