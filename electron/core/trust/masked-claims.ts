import { rounded } from "../../../shared/json.ts";
import type { Tool } from "../../../shared/server.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { Masker } from "../base/masker.ts";
import type { Catalogue } from "../mcp/catalogue/listing.ts";
import type { Connection } from "../mcp/connection/connection.ts";
import { maskProse } from "../mcp/requests/mask-prose.ts";
import type { Store } from "../store/store.ts";
import type { ServerClaims } from "./server-claims.ts";

/** Each one doubles the number of forms. */
const MAX_SECRETS_IN_A_CLAIM = 6;

/** A tool, or a server's instructions or description. */
type Claim = Tool | string;

/** Every way in which Foyer may have masked a claim, as it knew some of these secrets or none. */
function formsOf(said: Claim, secrets: Masker[]): Claim[] {
  const masked = (claim: Claim, masker: Masker): Claim =>
    typeof claim === "string" ? masker.mask(claim) : maskProse(claim, masker);
  const forms = [said];
  for (const secret of secrets.filter((it) => it.maskAll(said) !== said).slice(0, MAX_SECRETS_IN_A_CLAIM))
    forms.push(...forms.map((form) => masked(form, secret)));
  return forms;
}

/**
 * Tools, instructions and descriptions are stored, and so accepted and granted, in their masked form. When only the masking differs,
 * because a secret came or went or is no longer masked, this moves the acceptance and the grants to the present form.
 */
export function followMasking(
  { store, claims, masker }: { store: Store; claims: ServerClaims; masker: Masker },
  connection: Connection,
  said: Pick<Catalogue, "tools" | "instructions" | "purpose">,
): void {
  const { name: server } = connection;
  // By the fingerprint of what the server said, since a secret that has gone cannot be masked again.
  const before = store.maskedClaims.get(server)?.claims;
  if (!before && masker.secrets.length === 0) return;
  const longestFirst = masker.secrets.sort((a, b) => b.length - a.length);
  const [any, each] = [Masker.strict(longestFirst), longestFirst.map((secret) => Masker.strict([secret]))];
  const nameOf = (claim: Claim): string => (typeof claim === "string" ? "" : claim.name);
  const wasMasked = new Set(Object.values(before ?? {}).map(nameOf));
  const shown = new Map([connection.instructions, ...connection.allTools].map((claim) => [nameOf(claim), claim]));
  const affected = [said.instructions, ...said.tools].filter(
    (it) => wasMasked.has(nameOf(it)) || any.maskAll(it) !== it,
  );
  const purposeId = fingerprint([said.purpose]);
  const purposes = [...formsOf(said.purpose, each), before?.[purposeId] ?? said.purpose];
  if (affected.length === 0 && purposes.every((form) => form === said.purpose)) return;

  store.transaction(() => {
    const after: Record<string, Claim> = {};
    for (const claim of affected) {
      const [id, now] = [fingerprint(claim), shown.get(nameOf(claim)) ?? claim];
      const forms = [...formsOf(claim, each), before?.[id] ?? claim];
      if (fingerprint(now) !== id) after[id] = now;
      const accepted = store.definitions.get(server, nameOf(claim))?.fingerprint;
      if (forms.some((form) => fingerprint(rounded(form)) === accepted)) {
        const changes = typeof now === "string" ? claims.ofInstructions(connection) : claims.ofTool(server, now);
        for (const change of changes) claims.accept(change);
      }
      if (typeof now === "string") continue;
      const earlier = forms.map((form) => connection.fingerprintOf(form as Tool));
      store.grants.move(server, earlier, connection.fingerprintOf(now));
    }
    if (connection.purpose && connection.purpose !== said.purpose) after[purposeId] = connection.purpose;
    if (purposes.includes(claims.acceptedPurpose(server)))
      for (const change of claims.ofPurpose(connection)) claims.accept(change);
    store.maskedClaims.put({ server, claims: after });
  });
}
