import type { Handlers } from "../../shared/ipc.ts";
import { type Channel, type Responses, requestSchemas } from "../../shared/ipc.ts";
import type { Api } from "../core/api/api.ts";
import type { Desktop } from "../shell/desktop.ts";
import { coreHandlers } from "./core-handlers.ts";
import { shellHandlers } from "./shell-handlers.ts";

export type Router = (channel: Channel, request: unknown) => Promise<Responses[Channel]>;

/** Answers only requests that fit the contract. */
export function createRouter(api: Api, desktop: Desktop): Router {
  const handlers: Handlers = { ...coreHandlers(api), ...shellHandlers(api, desktop) };

  return async (channel, request) => {
    if (!Object.hasOwn(requestSchemas, channel)) throw new Error(`There is no request named "${channel}".`);
    const { data, error } = requestSchemas[channel].safeParse(request);
    if (error)
      throw new Error(error.issues.map(({ path, message }) => `${path.join(".") || channel}: ${message}.`).join(" "));
    return handlers[channel](data as never);
  };
}
