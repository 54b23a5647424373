import { createContext, Script } from "node:vm";
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import draft04 from "ajv-draft-04";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { LRUCache } from "lru-cache";
import { messageOf } from "../../../shared/errors.ts";
import type { Json, JsonObject } from "../../../shared/json.ts";
import { fingerprint } from "./fingerprint.ts";
import { forAjv, withExactKeywords } from "./schema-numbers.ts";
import { backtracking, schemaPattern } from "./schema-patterns.ts";

const MAX_CHECK_MS = 2_000;
/** A check is looked at after this long, and ended if it has spent half of that on one match of a pattern. */
const FIRST_TRY_MS = 200;
/** How long a schema that ran out of time goes untried, so that parallel calls do not each wait for it. */
const REST_MS = 5_000;
const MAX_ERRORS = 10;
const MAX_ERRORS_READ = 200;

export type Verdict = { status: "valid" } | { status: "invalid" | "unchecked"; reason: string };

const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  verbose: true,
  ownProperties: true,
  meta: false,
  validateSchema: false,
  logger: false,
  code: { regExp: Object.assign(schemaPattern, { code: "regExp" }) },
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
      const ajv = new Draft({ ...OPTIONS, validateFormats: checksFormats, formats: fullFormats });
      return withExactKeywords(ajv).compile(forAjv(schema));
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
}

function describe({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty;
  const place = instancePath ? `"${instancePath.slice(1).replaceAll("/", ".")}"` : "the object";
  return `${place} ${message}${detail === undefined ? "" : `: ${JSON.stringify(detail)}`}`;
}

/** A union complains for each alternative and then for itself. Those of another type were not meant, and are left out. */
function withoutUnmeant(errors: ErrorObject[]): ErrorObject[] {
  let kept: ErrorObject[] = [];
  for (const error of errors) {
    const { keyword, instancePath: path, params, schema } = error;
    const isUnion = (keyword === "anyOf" || keyword === "oneOf") && !params.passingSchemas;
    const unmeant = isUnion ? kept.filter((it) => it.keyword === "type" && it.instancePath === path) : [];
    kept = kept.filter((it) => !unmeant.includes(it));
    if (!isUnion || (schema as Json[]).length - unmeant.length > 1) kept.push(error);
    else if (!kept.some(({ instancePath }) => `${instancePath}/`.startsWith(`${path}/`))) {
      const type = [...new Set(unmeant.flatMap((it) => it.params.type))];
      kept.push({ ...error, keyword: "type", params: { type }, message: `must be ${type.join(" or ")}` });
    }
  }
  return kept;
}

const validators = new WeakMap<JsonObject, ValidateFunction>();
const resting = new LRUCache<string, string>({ max: 1_000, ttl: REST_MS, ttlAutopurge: true });
// Only `vm` can interrupt code that runs too long.
const timed = { script: new Script("work()"), context: createContext({}) };

/** Undefined when the time ran out. */
function within<T>(ms: number, work: () => T): T | undefined {
  timed.context.work = work;
  backtracking.current = undefined;
  try {
    return timed.script.runInContext(timed.context, { timeout: ms });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    timed.context.work = undefined;
  }
}

/** The value's errors, or why there was no time to find them. */
function errorsIn(schema: JsonObject, value: Json, checksFormats: boolean): ErrorObject[] | string {
  const tooSlow = `checking it takes longer than the limit of ${MAX_CHECK_MS / 1_000} seconds`;
  const validate = validators.get(schema) ?? within(MAX_CHECK_MS, () => compile(schema, checksFormats));
  if (!validate) return tooSlow;
  validators.set(schema, validate);
  // In a list, so that a number which is the whole value has an original to look up too.
  const holder = forAjv([value]);
  const place = { instancePath: "", parentData: holder, parentDataProperty: 0, rootData: holder, dynamicAnchors: {} };
  const check = (): ErrorObject[] => (validate(holder[0], place) ? [] : (validate.errors ?? []));
  const errors = within(FIRST_TRY_MS, check);
  if (errors) return errors;
  const { pattern = "", since = Number.POSITIVE_INFINITY } = backtracking.current ?? {};
  if (performance.now() - since > FIRST_TRY_MS / 2)
    return `its pattern ${pattern.slice(0, 200)} takes too long to match`;
  return within(MAX_CHECK_MS, check) ?? tooSlow;
}

export function checkAgainst(schema: JsonObject, value: Json, { checksFormats = false } = {}): Verdict {
  const reason = resting.size > 0 && resting.get(fingerprint(schema));
  if (reason) return { status: "unchecked", reason };
  try {
    const errors = errorsIn(schema, value, checksFormats);
    if (typeof errors === "string") {
      resting.set(fingerprint(schema), errors);
      return { status: "unchecked", reason: errors };
    }
    if (errors.length === 0) return { status: "valid" };
    const told = withoutUnmeant(errors.slice(0, MAX_ERRORS_READ)).slice(0, MAX_ERRORS);
    return { status: "invalid", reason: [...new Set(told.map(describe))].join("; ") };
  } catch (error) {
    return { status: "unchecked", reason: messageOf(error) };
  }
}
