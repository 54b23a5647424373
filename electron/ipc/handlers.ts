import type { Channel, Request, Responses } from "../../shared/ipc.ts";

/** The handlers of every channel whose name starts with one of the prefixes. */
export type Handlers<Prefix extends string = string> = {
  [C in Extract<Channel, `${Prefix}.${string}`>]: (request: Request<C>) => Responses[C] | Promise<Responses[C]>;
};
