import type { AppDomains } from "../../../shared/ipc-apps.ts";
import { isJsonObject, type Json } from "../../../shared/json.ts";

const MAX_DOMAINS = 50;
const MAX_LENGTH = 300;
// No space, quote, comma or semicolon fits, so an entry can never be more than one source in a policy.
const SOURCE = /^(?:(https?|wss?):\/\/)?(\*\.)?([a-z\d-]+(?:\.[a-z\d-]+)*)(:\d{1,5})?(\/[\w./@~+%-]*)?$/i;
/** A view makes such addresses itself, so they reach nothing. */
const LOCAL_SCHEMES = ["data:", "blob:"];

function sourceOf(entry: Json, kind: keyof AppDomains): string | undefined {
  if (typeof entry !== "string" || entry.length > MAX_LENGTH) return undefined;
  if (LOCAL_SCHEMES.includes(entry)) return kind === "connectDomains" || kind === "resourceDomains" ? entry : undefined;
  const [, scheme = "https", wildcard = "", host, port = "", path = ""] = SOURCE.exec(entry) ?? [];
  const url = host ? URL.parse(`${scheme}://${host}${port}${path}`) : null;
  // A wildcard must stand under a name of two labels or more, and never under a number.
  if (!url || (wildcard && !/\.[a-z][^.]*$/.test(url.hostname))) return undefined;
  return `${url.protocol}//${wildcard}${url.host}${url.pathname === "/" ? "" : url.pathname}`;
}

/** Reads a resource's `_meta.ui.csp`. An entry that is not plainly an origin is set aside, and the rest still hold. */
export function declaredDomains(csp: Json | undefined): { domains: AppDomains; refusedDomains: string[] } {
  const refused = new Set<string>();
  const read = (kind: keyof AppDomains): string[] => {
    const sources = new Set<string>();
    for (const entry of [(isJsonObject(csp) && csp[kind]) || []].flat()) {
      const source = sources.size < MAX_DOMAINS ? sourceOf(entry, kind) : undefined;
      if (source) sources.add(source);
      else if (refused.size < MAX_DOMAINS) refused.add(JSON.stringify(entry).slice(0, MAX_LENGTH));
    }
    return [...sources];
  };
  const domains = {
    connectDomains: read("connectDomains"),
    resourceDomains: read("resourceDomains"),
    frameDomains: read("frameDomains"),
    baseUriDomains: read("baseUriDomains"),
  };
  return { domains, refusedDomains: [...refused] };
}

/** The specification's restrictive default, widened by the declared origins and nothing else. */
export function policyOf({ connectDomains, resourceDomains, frameDomains, baseUriDomains }: AppDomains): string {
  const directives = {
    "default-src": [],
    "script-src": ["'self'", "'unsafe-inline'", ...resourceDomains],
    "style-src": ["'self'", "'unsafe-inline'", ...resourceDomains],
    "img-src": ["'self'", "data:", ...resourceDomains],
    "media-src": ["'self'", "data:", ...resourceDomains],
    "font-src": ["'self'", "data:", ...resourceDomains],
    "connect-src": connectDomains,
    "frame-src": frameDomains,
    "base-uri": ["'self'", ...baseUriDomains],
    "object-src": [],
    "form-action": [],
  };
  return Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources.join(" ") || "'none'"}`)
    .join("; ");
}

function isSecure({ protocol }: URL): boolean {
  return protocol === "https:" || protocol === "wss:";
}

/** Whether an address is on one of the origins. Paths are left to the policy, which ignores them after a redirect. */
export function isOnOrigins(address: string, sources: string[]): boolean {
  const url = URL.parse(address);
  if (!url || !/^(https?|wss?):$/.test(url.protocol)) return false;
  return sources.some((source) => {
    const origin = URL.parse(source.replace("//*.", "//"));
    if (!origin?.hostname || origin.port !== url.port || (isSecure(origin) && !isSecure(url))) return false;
    return source.includes("//*.") ? url.hostname.endsWith(`.${origin.hostname}`) : url.hostname === origin.hostname;
  });
}
