import { z } from "zod";
import { id, name, none, text } from "./ipc-fields.ts";
import type { Candidate } from "./server.ts";
import type { SecretsStatus, StoredSecret } from "./settings.ts";

const value = z.string().min(1).max(16_000);

const importChoice = z.strictObject({
  id,
  name,
  /** The indexes of the candidate's values that go to the keychain. */
  moved: z.array(z.int().min(0)),
  /** What the person typed for its inputs, by id. */
  answers: z.record(z.string(), z.string().max(16_000)),
  /** The inputs that take the home's secret of their name. */
  reused: z.array(z.string()),
});

export type ImportChoice = z.infer<typeof importChoice>;

export const secretRequests = {
  /** Reads a README's JSON, a command line or a URL. */
  "import.paste": z.strictObject({ text }),
  "import.findInstalled": none,
  /** Asks for a file. Cancelling finds nothing. */
  "import.pickFile": none,
  /** Adds candidates from the latest of the three requests above. */
  "import.add": z.strictObject({ chosen: z.array(importChoice).max(10_000) }),

  "secrets.status": none,
  /** The explicit choice of a private file, where there is no keychain. */
  "secrets.useFile": none,
  "secrets.list": none,
  /** Both restart the servers that refer to it. */
  "secrets.set": z.strictObject({ name, value }),
  "secrets.remove": z.strictObject({ name }),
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
  "secrets.list": StoredSecret[];
}
