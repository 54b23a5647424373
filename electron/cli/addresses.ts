import type { Api } from "../core/api/api.ts";
import { UsageError } from "./output.ts";

/** Splits SERVER/REST. Both halves may hold slashes, so the longest known server wins. */
export function splitAddress({ servers }: Api, address: string, form: string): [server: string, rest: string] {
  const names = servers.overview().servers.map(({ name }) => name);
  const known = names.filter((name) => address.startsWith(`${name}/`)).sort((a, b) => b.length - a.length);
  const server = known[0] ?? address.split("/")[0] ?? "";
  const rest = address.slice(server.length + 1);
  if (!server || !rest) throw new UsageError(`"${address}" is not of the form ${form}.`);
  return [server, rest];
}
