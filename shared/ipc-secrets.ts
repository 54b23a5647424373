import { z } from "zod";
import { id, name, none, text } from "./ipc-fields.ts";
import type { Candidate } from "./server.ts";
import type { SecretsStatus } from "./settings.ts";

export const secretRequests = {
  /** Reads a README's JSON, a command line or a URL. */
  "import.paste": z.strictObject({ text }),
  "import.findInstalled": none,
  /** Asks for a file. Cancelling finds nothing. */
  "import.pickFile": none,
  /** Adds candidates from the latest of the three requests above. */
  "import.add": z.strictObject({ chosen: z.array(z.strictObject({ id, name })).max(10_000), moveSecrets: z.boolean() }),

  "secrets.status": none,
  /** The explicit choice of a private file, where there is no keychain. */
  "secrets.useFile": none,
  /** Also restarts the servers that were waiting for a variable. */
  "secrets.set": z.strictObject({ name, value: z.string().min(1).max(16_000) }),
};

export interface Findings {
  candidates: Candidate[];
  /** Files that could not be read. */
  problems: string[];
}

export interface SecretResponses {
  "import.paste": Findings;
  "import.findInstalled": Findings;
  "import.pickFile": Findings;
  "import.add": string[];
  "secrets.status": SecretsStatus;
}
