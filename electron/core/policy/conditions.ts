import { isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";
import { isExactNumber } from "../../../shared/numbers.ts";
import { folderOf } from "../../../shared/rule-doubts.ts";
import type { Condition, Rule, Scalar } from "../../../shared/trust.ts";
import { wildcard } from "../base/wildcard.ts";
import { type Argument, argumentFinder } from "./argument.ts";
import { folderReadings, type Locate, NamedPath, Places } from "./folders.ts";
import { aliasesOf, hostOf, hostResemblance, hostTest } from "./hosts.ts";
import { memoize } from "./memo.ts";
import { looseName } from "./names.ts";
import { resemblance, spellingsOf, valueKey } from "./values.ts";

// Each costs several system calls.
const MAX_PATHS = 1_000;

/** `doubtful` cannot be judged. `nearly` is a list of which only some elements fit, or what a rule may have meant. */
export type Fit = "yes" | "doubtful" | "nearly" | "no";

export interface RuledCall {
  server: string;
  tool: string;
  arguments: JsonObject;
  definition?: { inputSchema: JsonObject } | null;
}

/** A call, with all that rules need to know of it worked out once, however many they are. */
class Subject {
  readonly call: RuledCall;
  readonly looseServer: string;
  readonly looseTool: string;
  readonly argument: (name: string) => Argument;
  readonly places: Places;
  readonly spellings = memoize(spellingsOf);
  readonly host = memoize(hostOf);
  readonly aliases = memoize(aliasesOf);

  constructor(call: RuledCall, locate: Locate) {
    this.call = call;
    this.looseServer = looseName(call.server);
    this.looseTool = looseName(call.tool);
    this.argument = argumentFinder(call.arguments, call.definition?.inputSchema);
    this.places = new Places(locate);
  }
}

type ValueFit = (value: Scalar, subject: Subject) => Fit;

function oneOfFit(wanted: Scalar[], isStrict: boolean): ValueFit {
  const keys = new Set(wanted.map(valueKey));
  if (isStrict) return (value, { spellings }) => (keys.has(spellings(value).key) ? "yes" : "no");
  const resemblances = wanted.map(resemblance);
  const paths = wanted.flatMap((it) => (typeof it === "string" && /^[/~]/.test(it) ? new NamedPath(it) : []));
  return (value, { spellings, places }) => {
    const spelt = spellings(value);
    if (keys.has(spelt.key)) return "yes";
    // The rule's number may have been rounded from this one.
    if (isExactNumber(value) && wanted.includes(spelt.rounded ?? Number.NaN)) return "doubtful";
    if (resemblances.some((resembles) => resembles(spelt))) return "nearly";
    if (paths.length === 0 || typeof value !== "string" || places.exactly(value).length === 0) return "no";
    return paths.some((path) => places.trail(value).includes(path.loosely(places) ?? "")) ? "nearly" : "no";
  };
}

function underFit(folder: string, isStrict: boolean): ValueFit {
  const named = new NamedPath(folder, isStrict ? "lately" : "now");
  const readings = isStrict ? [] : folderReadings(folder);
  return (value, { places }) => {
    if (typeof value !== "string") return value === null ? "no" : "doubtful";
    const fit = named.holds(value, places);
    return fit === "no" && readings.some((holds) => holds(value, places)) ? "nearly" : fit;
  };
}

function hostFit(pattern: string, isStrict: boolean): ValueFit {
  const fits = hostTest(pattern);
  const resembles = isStrict ? undefined : hostResemblance(pattern);
  return (value, subject) => {
    if (typeof value !== "string") return value === null ? "no" : "doubtful";
    const host = subject.host(value);
    if (!host || !fits) return "doubtful";
    return fits(host) ? "yes" : resembles?.(subject.aliases(host), host.port) ? "nearly" : "no";
  };
}

function valueFitOf(condition: Condition, isStrict: boolean): ValueFit {
  if ("under" in condition) return underFit(folderOf(condition), isStrict);
  if ("host" in condition) return hostFit(condition.host, isStrict);
  return oneOfFit("oneOf" in condition ? condition.oneOf : [condition.equals], isStrict);
}

function conditionFit(name: string, condition: Condition, isStrict: boolean): (subject: Subject) => Fit {
  const valueFit = valueFitOf(condition, isStrict);
  const most = "under" in condition ? MAX_PATHS : Number.POSITIVE_INFINITY;
  const listFit = (values: (Json | undefined)[], subject: Subject): Fit => {
    if (values.length > most) return "doubtful";
    let all: Fit | undefined;
    for (const value of values) {
      const fit = value === undefined ? "no" : isJsonObject(value) ? "doubtful" : valueFit(value as Scalar, subject);
      if (isStrict && fit !== "yes") return "no";
      if (fit === "nearly" || (all && (all === "no") !== (fit === "no"))) return "nearly";
      if (all !== "doubtful") all = fit;
    }
    return all ?? "no";
  };
  return (subject) => {
    const { nested, dotted, similar } = subject.argument(name);
    const fit = listFit(nested, subject);
    // A server may read either, so an allow rule needs both to fit, and one is enough for any other.
    if (isStrict) return dotted.length === 0 || listFit(dotted, subject) === "yes" ? fit : "no";
    if (fit === "yes" || fit === "doubtful") return fit;
    const dottedFit = listFit(dotted, subject);
    if (dottedFit !== "no") return dottedFit;
    return listFit(similar, subject) === "no" ? fit : "nearly";
  };
}

function namesFit({ server, tool }: Rule, isStrict: boolean): (subject: Subject) => Fit {
  const [fitsServer, fitsTool] = [wildcard(server), wildcard(tool)];
  const fits = ({ call }: Subject): boolean => fitsServer(call.server) && fitsTool(call.tool);
  if (isStrict) return (subject) => (fits(subject) ? "yes" : "no");
  const [likeServer, likeTool] = [wildcard(looseName(server)), wildcard(looseName(tool))];
  // Models and other hosts put the server's name before the tool's.
  const [, owner, bare] = /^(?:mcp__)?(.+?)(?:__|\/)(.+)$/.exec(tool)?.map(looseName) ?? [];
  const likeBare = wildcard(bare ?? "");
  return (subject) => {
    if (fits(subject)) return "yes";
    const { looseServer, looseTool } = subject;
    const isLike = likeServer(looseServer) && (likeTool(looseTool) || (owner === looseServer && likeBare(looseTool)));
    return isLike ? "nearly" : "no";
  };
}

/** An allow rule is strict: it is read as written. Any other is also read as it may have been meant. */
const compiled = memoize<Rule, (subject: Subject) => Fit>((rule) => {
  const isStrict = rule.action === "allow";
  const conditions = Object.entries(rule.when ?? {}).map(([name, it]) => conditionFit(name, it, isStrict));
  const tests = [namesFit(rule, isStrict), ...conditions];
  return (subject) => {
    let worst: Fit = "yes";
    for (const test of tests) {
      const fit = test(subject);
      if (fit === "no") return fit;
      if (fit !== "yes" && worst !== "nearly") worst = fit;
    }
    return worst;
  };
}, new WeakMap());

/** Tells how well a call fits each rule, which is as well as its worst condition. It serves for one ruling. */
export function fitOf(call: RuledCall, locate: Locate): (rule: Rule) => Fit {
  const subject = new Subject(call, locate);
  return (rule) => compiled(rule)(subject);
}

/** Does ahead of time what the first ruling under these rules would have to. */
export function prepare(rules: Rule[]): void {
  for (const rule of rules) compiled(rule);
}
