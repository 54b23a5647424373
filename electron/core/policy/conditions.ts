import { isContainer, isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";
import { isExactNumber, isJsonNumber, numberText } from "../../../shared/numbers.ts";
import { folderOf, valuesOf } from "../../../shared/rule-doubts.ts";
import type { Condition, Rule, Scalar, TypedMessage } from "../../../shared/trust.ts";
import { wildcard } from "../base/wildcard.ts";
import { type Argument, argumentFinder } from "./argument.ts";
import { commandFit, runsOf } from "./commands.ts";
import { type Fit, fitOfAll } from "./fit.ts";
import { folderReadings, type Locate, NamedPath, Places } from "./folders.ts";
import { aliasesOf, hostOf, hostResemblance, hostTest } from "./hosts.ts";
import { memoize } from "./memo.ts";
import { looseName } from "./names.ts";
import { isNearlyTyped, isTyped } from "./typed.ts";
import { resemblance, spellingsOf, valueKey } from "./values.ts";

// A path costs several system calls, a command a parse, and a typed value a search of the chat.
const MAX_COSTLY_VALUES = 1_000;

type ValueCondition = Exclude<Condition, { absent: true }>;

export interface RuledCall {
  server: string;
  tool: string;
  arguments: JsonObject;
  definition?: { inputSchema: JsonObject } | null;
  /** What the person wrote in the call's chat. It is read only for a rule that needs it. */
  typed?(): TypedMessage[];
}

function isFlatList(list: Json[]): boolean {
  return list.length > 0 && !list.some(isContainer);
}

/** A call, with all that rules need to know of it worked out once, however many they are. */
class Subject {
  readonly call: RuledCall;
  readonly looseServer: string;
  readonly looseTool: string;
  readonly argument: (name: string) => Argument;
  /** With a list of words in one piece. */
  readonly wholeArgument: (name: string) => Argument;
  /** Without the tool's defaults. */
  readonly given: (name: string) => Argument;
  readonly places: Places;
  readonly spellings = memoize(spellingsOf);
  readonly host = memoize(hostOf);
  readonly aliases = memoize(aliasesOf);
  readonly runs = memoize((name: string) => memoize((value: Json) => runsOf(name, value)));
  #typed: TypedMessage[] | undefined;

  constructor(call: RuledCall, locate: Locate) {
    this.call = call;
    this.looseServer = looseName(call.server);
    this.looseTool = looseName(call.tool);
    this.argument = argumentFinder(call.arguments, call.definition?.inputSchema);
    this.wholeArgument = argumentFinder(call.arguments, call.definition?.inputSchema, isFlatList);
    this.given = argumentFinder(call.arguments);
    this.places = new Places(locate);
  }

  get typed(): TypedMessage[] {
    this.#typed ??= this.call.typed?.() ?? [];
    return this.#typed;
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

function typedFit(isStrict: boolean): ValueFit {
  return (value, subject) => {
    if (typeof value !== "string" && !isJsonNumber(value)) return value === null ? "no" : "doubtful";
    const text = typeof value === "string" ? value : numberText(value);
    if (isTyped(text, subject.typed)) return "yes";
    return !isStrict && isNearlyTyped(text, subject.typed) ? "nearly" : "no";
  };
}

function valueFitOf(
  name: string,
  condition: ValueCondition,
  isStrict: boolean,
): (value: Json, subject: Subject) => Fit {
  if ("command" in condition) {
    const fits = commandFit(condition.command, isStrict);
    return (value, { runs }) => (value === null ? "no" : fits(runs(name)(value)));
  }
  const fits = scalarFitOf(condition, isStrict);
  return (value, subject) => (isJsonObject(value) ? "doubtful" : fits(value as Scalar, subject));
}

function scalarFitOf(condition: Exclude<ValueCondition, { command: string[] }>, isStrict: boolean): ValueFit {
  if ("under" in condition) return underFit(folderOf(condition), isStrict);
  if ("host" in condition) return hostFit(condition.host, isStrict);
  if ("typedByMe" in condition) return typedFit(isStrict);
  return oneOfFit(valuesOf(condition) ?? [], isStrict);
}

/** The tool's default is no matter here, but a name that is only spelt like it is: a server may read that too. */
function absentFit(name: string): (subject: Subject) => Fit {
  const fitOfValue = (value: Json | undefined): Fit => ((value ?? "") === "" ? "yes" : "no");
  return ({ given }) => {
    const { nested, dotted, similar } = given(name);
    const fit = nested.length === 0 ? "yes" : fitOfAll(nested, fitOfValue);
    return fit === "yes" && [...dotted, ...similar].some((it) => fitOfValue(it) === "no") ? "nearly" : fit;
  };
}

function conditionFit(name: string, condition: Condition, isStrict: boolean): (subject: Subject) => Fit {
  if ("absent" in condition) return absentFit(name);
  const valueFit = valueFitOf(name, condition, isStrict);
  const most = valuesOf(condition) || "host" in condition ? Number.POSITIVE_INFINITY : MAX_COSTLY_VALUES;
  const listFit = (values: (Json | undefined)[], subject: Subject): Fit => {
    if (values.length > most) return "doubtful";
    const fitOfValue = (value: Json | undefined): Fit => (value === undefined ? "no" : valueFit(value, subject));
    if (!isStrict) return fitOfAll(values, fitOfValue);
    return values.length > 0 && values.every((value) => fitOfValue(value) === "yes") ? "yes" : "no";
  };
  return (subject) => {
    const { nested, dotted, similar } = ("command" in condition ? subject.wholeArgument : subject.argument)(name);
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
