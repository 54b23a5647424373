import { SANDBOX_WARNING } from "../../../../shared/call.ts";
import { type Confinement, isWithinAny, REFUSED_CONNECTION } from "./plan.ts";

const REFUSED_HOST = new RegExp(`^${REFUSED_CONNECTION}([\\w.:[\\]-]{1,260}),`);
const PATH = /'(\/[^'\n]+)'|"(\/[^"\n]+)"|(?<![\w:/])(\/[^\s'",:;]+)/g;
const READ_ONLY = /\bEROFS\b|read-only file system/i;
const FORBIDDEN = /\b(EACCES|EPERM)\b|permission denied|operation not permitted/i;
const MISSING = /\bENOENT\b|no such file|does not exist|not found/i;
const OFFLINE =
  /\b(ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED)\b|name resolution|could not resolve host|network is unreachable|connection refused|fetch failed/i;
/** A longer text is some content that mentions an error, and not the error. */
const LONGEST_COMPLAINT = 4_000;

export interface Evidence {
  /** The call's result or error. */
  text: string;
  hasFailed: boolean;
  /** What the server and its keeper printed during the call. */
  printed: string[];
}

/** No file is looked at, since the model would learn from the answer what a closed folder holds. */
function likelyCause(
  { read, write, closed }: Pick<Confinement, "read" | "write" | "closed">,
  { text, hasFailed }: Evidence,
): string | undefined {
  if (text.length > LONGEST_COMPLAINT) return undefined;
  // Shell servers report a failed command as a success.
  if (READ_ONLY.test(text)) return "the server can change only the folders that its sandbox lists for writing";
  if (!hasFailed) return undefined;
  const paths = Array.from(text.matchAll(PATH), ([, single, double, bare]) => single ?? double ?? bare ?? "");
  const isClosed = (path: string): boolean =>
    isWithinAny(path, closed.slice(-1)) || (isWithinAny(path, closed) && !isWithinAny(path, [...read, ...write]));
  if ((MISSING.test(text) || FORBIDDEN.test(text)) && paths.some(isClosed))
    return "the path is in a folder that is closed to the server, where files seem not to exist";
  if (FORBIDDEN.test(text) && paths.some((path) => !isWithinAny(path, write)))
    return "the server can use only the folders that its sandbox lists";
  if (OFFLINE.test(text)) return "the server can reach only the hosts that its sandbox lists";
  return undefined;
}

/** A warning for a call that its server's sandbox got in the way of. Only a refused connection is known for sure. */
export function sandboxWarning(
  confinement: Pick<Confinement, "read" | "write" | "closed">,
  evidence: Evidence,
): string | undefined {
  const hosts = [...new Set(evidence.printed.flatMap((line) => REFUSED_HOST.exec(line)?.[1] ?? []))].slice(0, 5);
  if (hosts.length > 0)
    return `${SANDBOX_WARNING} refused a connection to ${hosts.join(", ")} during this call. It allows only the hosts that it lists.`;
  const cause = likelyCause(confinement, evidence);
  return cause && `${SANDBOX_WARNING} likely refused this: ${cause}.`;
}
