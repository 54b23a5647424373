import type { Call, CallOrigin, CallTarget } from "../../../shared/call.ts";
import { messageIdOf, serverOf } from "../../../shared/call.ts";

/** An origin and a target as the database and exported chats hold them. */
export interface FlatFields {
  messageId: string | null;
  originCallId: string | null;
  server: string | null;
}

export function flattened<T extends Call>({ origin, target, ...rest }: T): Omit<T, "origin" | "target"> & FlatFields {
  const originCallId = "callId" in origin ? origin.callId : null;
  return { ...rest, messageId: messageIdOf({ origin }), originCallId, server: serverOf({ target }) };
}

function originIn({ messageId, originCallId }: Omit<FlatFields, "server">): CallOrigin {
  if (messageId !== null)
    return originCallId === null ? { kind: "model", messageId } : { kind: "script", messageId, callId: originCallId };
  return originCallId === null ? { kind: "person" } : { kind: "app", callId: originCallId };
}

export function unflattened<T extends FlatFields & Pick<Call, "definition">>(
  flat: T,
): Omit<T, keyof FlatFields> & Pick<Call, "origin" | "target"> {
  const { messageId, originCallId, server, ...rest } = flat;
  const target: CallTarget =
    server === null ? { kind: flat.definition ? "foyer" : "unknown" } : { kind: "server", server };
  return { ...rest, origin: originIn(flat), target };
}
