import { createContext, Script } from "node:vm";
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import draft04 from "ajv-draft-04";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { RE2JS } from "re2js";
import { messageOf } from "../../../shared/errors.ts";
import type { Json, JsonObject } from "../../../shared/json.ts";

const MAX_CHECK_MS = 2_000;
const MAX_ERRORS = 10;

export type Verdict = { status: "valid" } | { status: "invalid" | "unchecked"; reason: string };

/** RE2 cannot backtrack for ever. The patterns that it lacks, lookarounds, rely on the time limit. */
function regExp(pattern: string): { test(text: string): boolean } {
  try {
    const linear = RE2JS.compile(RE2JS.translateRegExp(pattern));
    // Ajv tells patterns apart by their text.
    return Object.assign({ test: (text: string) => linear.matcher(text).find() }, { toString: () => pattern });
  } catch {
    return new RegExp(pattern);
  }
}

const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  ownProperties: true,
  meta: false,
  validateSchema: false,
  logger: false,
  // 19.99 is a multiple of 0.01, though not in binary.
  multipleOfPrecision: 9,
  code: { regExp: Object.assign(regExp, { code: "regExp" }) },
};

const Ajv04 = draft04 as unknown as typeof Ajv;

/** Many schemas do not name their draft, or name the wrong one, so the likeliest is followed by others. */
function draftsFor(dialect: Json | undefined): (typeof Ajv)[] {
  if (typeof dialect !== "string" || /2020-12|json-schema\.org\/schema|^$/.test(dialect)) return [Ajv2020, Ajv, Ajv04];
  if (/2019-09/.test(dialect)) return [Ajv2019, Ajv2020];
  if (/draft.0?[67]/.test(dialect)) return [Ajv, Ajv04];
  if (/draft.0?4/.test(dialect)) return [Ajv04, Ajv];
  throw new Error(`its dialect, ${dialect.slice(0, 200)}, is not supported`);
}

/** Each schema gets its own Ajv, so that two with one `$id` cannot meet. Remote references are never fetched. */
function compile({ $schema, $async, ...schema }: JsonObject, checksFormats: boolean): ValidateFunction {
  const errors: unknown[] = [];
  for (const Draft of draftsFor($schema)) {
    try {
      return new Draft({ ...OPTIONS, validateFormats: checksFormats, formats: fullFormats }).compile(schema);
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues ?? params.allowedValue;
  const place = instancePath ? `"${instancePath.slice(1).replaceAll("/", ".")}"` : "the object";
  return `${place} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
}

const validators = new WeakMap<JsonObject, ValidateFunction>();
// Only `vm` can interrupt code that runs too long.
const timed = { script: new Script("work()"), context: createContext({}) };

export function checkAgainst(schema: JsonObject, value: Json, { checksFormats = false } = {}): Verdict {
  timed.context.work = (): ErrorObject[] => {
    const validate = validators.get(schema) ?? compile(schema, checksFormats);
    validators.set(schema, validate);
    return validate(value) ? [] : (validate.errors ?? []);
  };
  try {
    const errors: ErrorObject[] = timed.script.runInContext(timed.context, { timeout: MAX_CHECK_MS });
    if (errors.length === 0) return { status: "valid" };
    return { status: "invalid", reason: [...new Set(errors.slice(0, MAX_ERRORS).map(describe))].join("; ") };
  } catch (error) {
    return { status: "unchecked", reason: messageOf(error) };
  } finally {
    timed.context.work = undefined;
  }
}
