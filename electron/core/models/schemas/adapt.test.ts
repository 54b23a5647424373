import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { API_FORMATS } from "../../../../e2e/providers/endpoint.ts";
import { checkAgainst } from "../../base/schema-check.ts";
import { adaptSchema } from "./adapt.ts";
import { SCHEMA_SUPPORT } from "./support.ts";

const SEEDED = { seed: 20_260_101, numRuns: 300 };
const STRING = { type: "string" };
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const adapt = (schema, type = "openai-compatible") => adaptSchema(schema, SCHEMA_SUPPORT[type]);
const field = (schema, type?) => adapt(object({ a: schema }), type).schema.properties.a;

test.each(Object.keys(SCHEMA_SUPPORT))("%s gets an ordinary schema as it is", (type) => {
  const schema = object(
    {
      code: { type: "string", pattern: "^[A-Z]{2,3}$", maxLength: 3, description: "A code" },
      tags: { type: "array", items: { enum: ["a", "b"] }, default: [] },
      limit: { anyOf: [{ type: "integer", minimum: 1 }, { type: "null" }] },
    },
    { $schema: "http://json-schema.org/draft-07/schema#", required: ["code"], additionalProperties: false },
  );
  expect(adapt(schema, type).schema).toEqual(schema);
});

describe("references", () => {
  const node = object({ children: { type: "array", items: { $ref: "#/$defs/node" } } });
  const tree = object({ root: { $ref: "#/$defs/node", description: "The top" } }, { $defs: { node } });

  test("stay for providers that follow them", () => {
    expect(adapt(tree, "anthropic").schema).toBe(tree);
    expect(adapt(tree, "openai").schema).toBe(tree);
  });

  test("are written out for the others, up to where they recur", () => {
    const root = object({ children: { type: "array", items: { type: "object" } } }, { description: "The top" });
    expect(adapt(tree, "google").schema).toEqual(object({ root }));
  });

  test.each(["https://example.invalid/a.json", "#/$defs/absent", "#/constructor", "#/%"])(
    "%s admits anything",
    ($ref) => {
      expect(field({ $ref, description: "Any" }, "openai")).toEqual({ description: "Any" });
    },
  );

  test("that fan out are cut short rather than multiplied", () => {
    const level = (n) => object(Object.fromEntries([..."abcdefgh"].map((key) => [key, { $ref: `#/$defs/${n + 1}` }])));
    const $defs = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, level(n)]));
    const { schema } = adapt({ $ref: "#/$defs/0", $defs });
    expect(schema.properties.a.properties.a.properties.a).toEqual({ type: "object" });
  });
});

test("a union at the root becomes one object, with the choice in words", () => {
  const byId = object({ kind: { enum: ["id"] }, id: STRING }, { required: ["kind", "id"] });
  const byName = object({ kind: { enum: ["name"] }, name: STRING }, { required: ["kind", "name"] });
  expect(adapt({ oneOf: [byId, byName] }).schema).toEqual(
    object(
      { kind: { anyOf: [{ enum: ["id"] }, { enum: ["name"] }] }, id: STRING, name: STRING },
      { required: ["kind"], description: "Give one of these sets of arguments: kind + id; kind + name." },
    ),
  );
});

test.each([
  [{ type: "array" }, { type: "array", items: {} }],
  [true, {}],
  [{ type: "any", description: null, required: true, properties: [] }, {}],
  [{ minimum: 0, exclusiveMinimum: true }, { exclusiveMinimum: 0 }],
  [{ items: [STRING] }, { prefixItems: [STRING], items: { anyOf: [STRING] } }],
  [{ propertyNames: false }, {}],
  [{ pattern: "(" }, { description: "(pattern: ()" }],
])("%j is repaired to %j", (odd, repaired) => {
  expect(field(odd, "anthropic")).toEqual(repaired);
});

test.each([
  { pattern: "^(?!-).+$" },
  { pattern: "[a-z]" },
  { pattern: "^\\d+$" },
  { pattern: "^a{b$" },
  { pattern: "^(a{99}){99}$" },
  { maxLength: 65_536 },
])("%j, which llama.cpp cannot compile, is put in words for it alone", (limit) => {
  const [[keyword, value]] = Object.entries(limit);
  const schema = { ...STRING, description: "Text.", ...limit };
  expect(field(schema)).toEqual({ ...STRING, description: `Text. (${keyword}: ${value})` });
  expect(field(schema, "anthropic")).toEqual(schema);
});

test("llama.cpp is never sent a maximum below its minimum", () => {
  expect(field({ minLength: 5, maxLength: 1 })).toEqual({ minLength: 5, description: "(maxLength: 1)" });
});

test("Ollama, which drops const and oneOf, gets enum and anyOf", () => {
  expect(field({ oneOf: [{ const: 1 }] }, "ollama")).toEqual({ anyOf: [{ enum: [1] }] });
});

test.each([
  [STRING, "does not describe an object"],
  [object({ a: { description: "x".repeat(200_000) } }), "is longer than"],
  [object(Object.fromEntries(Array.from({ length: 2_000 }, (_, n) => [`p${n}`, STRING]))), "has too many parts"],
  [Array.from({ length: 40 }).reduce((inner) => object({ a: inner }), STRING), "nests deeper"],
])("a schema that cannot be adapted says why (%#)", (schema, fault) => {
  expect(adapt(schema).fault).toContain(fault);
});

describe("aliases", () => {
  const { schema, restore } = adapt(object({ $top: { type: "integer" }, top: STRING, data: { type: "object" } }));

  test("avoid the names that are there", () => {
    expect(Object.keys(schema.properties)).toEqual(["top_2", "top", "data"]);
  });

  test("are not applied to free-form data, and keep the digits of numbers", () => {
    expect(restore('{"top_2":9007199254740993,"data":{"top_2":1.5}}')).toBe(
      '{"$top":9007199254740993,"data":{"top_2":1.5}}',
    );
  });

  test("never make one argument replace another", () => {
    expect(restore('{"top_2":1,"$top":2}')).toBe('{"top_2":1,"$top":2}');
  });

  test("leave broken JSON for the caller to report", () => {
    expect(restore('{"top_2":')).toBe('{"top_2":');
  });
});

const key = fc.oneof(
  fc.constantFrom(
    "a",
    "a_b",
    "a-b",
    "a.b",
    "a b",
    "$a",
    "1",
    "",
    "名前",
    "地址",
    "type",
    "x".repeat(70),
    "x".repeat(71),
  ),
  fc.string({ maxLength: 4 }),
);

/** Schemas, each with a value that fits it. `define` moves a schema into the root's definitions. */
const { objectCase } = fc.letrec((tie) => ({
  anyCase: fc.oneof(
    { maxDepth: 3 },
    fc
      .constantFrom(
        [{ type: "string", pattern: "^(?=a)\\w+", maxLength: 5_000 }, "abc"],
        [{ const: 7 }, 7],
        [{ type: "array" }, [{ "a-b": 1 }]],
        [{ type: "object" }, { a_b: { "a-b": null } }],
      )
      .map(([schema, value]) => ({ build: () => schema, value })),
    tie("objectCase"),
    tie("anyCase").map(({ build, value }) => ({ build: (d) => ({ type: "array", items: build(d) }), value: [value] })),
    tie("anyCase").map(({ build, value }) => ({ build: (d) => ({ anyOf: [{ type: "null" }, build(d)] }), value })),
    tie("anyCase").map(({ build, value }) => ({
      build: (d) => ({ additionalProperties: build(d) }),
      value: { "k-1": value },
    })),
    tie("anyCase").map(({ build, value }) => ({ build: (define) => define(build(define)), value })),
  ),
  objectCase: fc
    .uniqueArray(fc.tuple(key, tie("anyCase")), { maxLength: 4, selector: ([name]) => name })
    .map((fields) => ({
      build: (define) =>
        object(Object.fromEntries(fields.map(([name, { build }]) => [name, build(define)])), {
          required: fields.map(([name]) => name),
          additionalProperties: false,
        }),
      value: Object.fromEntries(fields.map(([name, { value }]) => [name, value])),
    })),
}));

const KEYWORDS = "type properties items required anyOf allOf oneOf $ref $defs enum const pattern description".split(
  " ",
);
const { junk } = fc.letrec((tie) => ({
  junk: fc.dictionary(fc.constantFrom(...KEYWORDS, "a-b", "maxLength", "additionalProperties"), tie("value"), {
    maxKeys: 5,
    noNullPrototype: true,
  }),
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, false, -1, 9_999, "object", "array", "#", "#/$defs/type", "#/properties/a-b", "a-b"),
    fc.array(tie("value"), { maxLength: 3 }),
    tie("junk"),
  ),
}));

describe.each(API_FORMATS)("$type", (format) => {
  test("takes any adapted schema, and arguments come back from it as they went", async () => {
    const property = fc.property(objectCase, fc.boolean(), ({ build, value }, isUnion) => {
      const $defs = {};
      const define = (inner) => {
        const name = `d${Object.keys($defs).length}`;
        $defs[name] = inner;
        return { $ref: `#/$defs/${name}` };
      };
      const body = build(define);
      const { schema, forward, restore } = adapt(
        { ...(isUnion ? { anyOf: [define(body)] } : body), $defs },
        format.type,
      );
      format.checkTool("tool", schema);
      expect(checkAgainst(schema, forward(value))).toEqual({ status: "valid" });
      expect(JSON.parse(restore(JSON.stringify(forward(value))))).toEqual(value);
    });
    await fc.assert(property, SEEDED);
  });

  test("takes whatever a malformed schema is adapted to", async () => {
    const property = fc.property(junk, (schema) => {
      const adapted = adapt(schema, format.type);
      fc.pre(!adapted.fault);
      expect(() => format.checkTool("tool", adapted.schema)).not.toThrow();
    });
    await fc.assert(property, { ...SEEDED, numRuns: 2_000 });
  });
});
