import { isJsonObject, type Json, type JsonObject } from "../../../shared/json.ts";
import { memoize } from "./memo.ts";
import { looseArgumentName } from "./names.ts";

/** What a call holds under a name that a rule gives. Lists are flattened, unless the finder keeps them. */
export interface Argument {
  /** With each dot reaching into an object. Undefined stands for an element that lacks the name. */
  nested: (Json | undefined)[];
  /** Under keys that themselves hold a dot. */
  dotted: Json[];
  /** Under names that are only spelt like it, and the tool's default when the call leaves it out. */
  similar: Json[];
}

/** Whether a list that is the named value itself stays in one piece. */
type Keeps = (list: Json[]) => boolean;

function valuesAt(value: Json | undefined, keys: string[], keeps: Keeps): (Json | undefined)[] {
  if (Array.isArray(value) && !(keys.length === 0 && keeps(value)))
    return value.flatMap((item) => valuesAt(item, keys, keeps));
  const [key, ...rest] = keys;
  if (key === undefined) return [value];
  return isJsonObject(value) && Object.hasOwn(value, key) ? valuesAt(value[key], rest, keeps) : [undefined];
}

function defaultAt(schema: Json | undefined, keys: string[], keeps: Keeps): Json[] {
  if (!isJsonObject(schema)) return [];
  const own = valuesAt(schema.default, keys, keeps).filter((value) => value !== undefined);
  const [key, ...rest] = keys;
  return key !== undefined && isJsonObject(schema.properties)
    ? [...own, ...defaultAt(schema.properties[key], rest, keeps)]
    : own;
}

/** Finds a call's arguments by the names that rules give them, each name once. */
export function argumentFinder(
  values: JsonObject,
  schema?: JsonObject,
  keeps: Keeps = () => false,
): (name: string) => Argument {
  const loosen = memoize(looseArgumentName);
  return memoize((name) => {
    const keys = name.split(".");
    const found: Argument = { nested: valuesAt(values, keys, keeps), dotted: [], similar: [] };
    const visit = (value: Json, path: string[], rest: string): void => {
      if (Array.isArray(value) && !(rest === "" && keeps(value))) {
        for (const item of value) visit(item, path, rest);
        return;
      }
      if (rest === "" && path.length > 0) {
        if (path.join(".") !== name) found.similar.push(value);
        else if (path.length < keys.length) found.dotted.push(value);
      } else if (isJsonObject(value)) {
        for (const [key, item] of Object.entries(value))
          if (rest.startsWith(loosen(key))) visit(item, [...path, key], rest.slice(loosen(key).length));
      }
    };
    visit(values, [], loosen(name));
    if (found.nested.includes(undefined)) found.similar = found.similar.concat(defaultAt(schema, keys, keeps));
    return found;
  });
}
