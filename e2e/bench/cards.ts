// Usage: cards.ts PATH. Has a model call each tool of a catalogue, and checks what its approval shows without scrolling.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkArguments } from "../../electron/core/calls/arguments.ts";
import { isJsonObject, type Json, type JsonObject } from "../../shared/json.ts";
import type { Tool } from "../../shared/server.ts";
import { Foyer } from "../support/app.ts";
import { startScriptedModel } from "../support/scripted-model.ts";
import { stagedServer } from "../support/staged.ts";
import { readCatalogue } from "./corpus.ts";
import { report } from "./report.ts";

const SIZES = [
  [1280, 800],
  [800, 560],
] as const;
const THEMES = ["light", "dark"] as const;
const CALLS_IN_CHAT = 25;
/** Some schemas are trees. */
const DEEPEST_LIST = 3;
const LONG_TEXT = Array.from({ length: 60 }, (_, n) => `Line ${n + 1} of a text that is taller than the window.`).join(
  "\n",
);
const CANDIDATES = ["A few plain words", "AS13335", "G", "1"];
const FORMATS: Record<string, string> = { ipv4: "192.0.2.1", ipv6: "2001:db8::1", uri: "https://example.com/page" };

function sampleText({ format, pattern, minLength = 0, maxLength }: JsonObject, name: string): string {
  if (typeof format === "string" && FORMATS[format]) return FORMATS[format];
  const long = /body|code|command|content|script|string|text/i.test(name) ? [LONG_TEXT] : [];
  const text = [...long, ...CANDIDATES].find((it) => new RegExp(String(pattern ?? "")).test(it)) ?? "";
  return text.padEnd(Number(minLength), "x").slice(0, Number(maxLength ?? Number.POSITIVE_INFINITY));
}

/** A value that fits the schema, with every optional argument filled in. */
function sample(schema: Json | undefined, root: JsonObject, name: string, depth = 0): Json {
  if (!isJsonObject(schema)) return "any";
  const { $ref, anyOf, enum: choices, properties, items, minItems = 0, maxItems = 2 } = schema;
  if (typeof $ref === "string") {
    const steps = $ref.split("/").slice(1);
    return sample(
      steps.reduce<Json | undefined>((at, step) => (at as JsonObject)[step], root),
      root,
      name,
      depth,
    );
  }
  if (schema.const !== undefined) return schema.const;
  if (Array.isArray(choices)) return choices[0] ?? null;
  if (Array.isArray(anyOf))
    return sample(
      anyOf.find((it) => isJsonObject(it) && !it.not),
      root,
      name,
      depth,
    );
  const [type = properties ? "object" : "string"] = [schema.type].flat();
  if (type === "boolean") return true;
  if (type === "null") return null;
  if (type === "number" || type === "integer")
    return Math.min(Math.max(Number(schema.minimum ?? 1), 1), Number(schema.maximum ?? Number.POSITIVE_INFINITY));
  if (type === "array") {
    const length = Math.max(Number(minItems), Math.min(depth > DEEPEST_LIST ? 0 : 2, Number(maxItems)));
    return (Array.isArray(items) ? items : Array.from({ length }, () => items)).map((it) =>
      sample(it, root, name, depth),
    );
  }
  if (type !== "object") return sampleText(schema, name);
  const fields = Object.entries(isJsonObject(properties) ? properties : {});
  return Object.fromEntries(fields.map(([key, field]) => [key, sample(field, root, key, depth + 1)]));
}

/** Runs in the page. What is missing, or is clipped by the window or by any box around it. */
function outOfSight(first: string | undefined): string[] {
  const dialog = document.querySelector(".approval");
  const isInSight = (element: Element | null | undefined, height = Number.POSITIVE_INFINITY): boolean => {
    if (!element?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    const own = element.getBoundingClientRect();
    const boxes = [new DOMRect(0, 0, innerWidth, innerHeight)];
    for (let box = element.parentElement; box; box = box.parentElement)
      if (getComputedStyle(box).overflow !== "visible") boxes.push(box.getBoundingClientRect());
    const end = Math.min(own.bottom, own.top + height);
    const fits = ({ top, bottom, left, right }: DOMRect): boolean =>
      own.top >= top - 1 && end <= bottom + 1 && own.left >= left - 1 && own.right <= right + 1;
    return own.height > 0 && boxes.every(fits);
  };
  const find = (selector: string, text: string): Element | undefined =>
    [...(dialog?.querySelectorAll(selector) ?? [])].find(({ textContent }) => textContent?.startsWith(text));
  const name = first === undefined ? find("p", "No arguments") : find("[data-argument] > dt", first);
  const seen = {
    "the tool": isInSight(dialog?.querySelector("h3")),
    "the first argument": isInSight(name, 20) && (first === undefined || isInSight(name?.nextElementSibling, 20)),
    "the flow question": isInSight(find("strong", "This chat has read from")),
    "Allow once": isInSight(find("button", "Allow once")),
    Deny: isInSight(find("button", "Deny")),
  };
  return Object.entries(seen).flatMap(([what, isSeen]) => (isSeen ? [] : what));
}

// A process for each of the catalogue's servers would not fit in memory. These have the longest of their names.
const catalogue = readCatalogue(process.argv[2] ?? "");
const names = [...new Set(catalogue.map(({ server }) => server))].sort((a, b) => b.length - a.length);
const hosted = new Map<string, Tool[]>();
const calls = catalogue.map(({ server, definition }) => {
  const host = names.find((it) => !hosted.get(it)?.some(({ name }) => name === definition.name)) ?? server;
  hosted.set(host, [...(hosted.get(host) ?? []), definition]);
  const values = sample(definition.inputSchema, definition.inputSchema, "") as JsonObject;
  return { label: `${server}/${definition.name}`, host, definition, tool: definition.name, values };
});
for (const { label, definition, values } of calls) {
  await checkArguments(definition, values).catch((error) => {
    throw new Error(`The sample arguments of ${label} are not valid. ${error.message}`);
  });
}

// This runs on Electron's Node, and the window must not.
delete process.env.ELECTRON_RUN_AS_NODE;
const foyer = new Foyer();
const model = await startScriptedModel();
const misses: string[] = [];
let checks = 0;
try {
  hosted.set("notes", [{ name: "read", description: "", inputSchema: { type: "object" } }]);
  const servers = [...hosted].map(([name, tools]) => [name, stagedServer(foyer.scratch, name, { tools }).entry]);
  const rules = [{ action: "allow", server: "notes", tool: "read" }];
  writeFileSync(join(foyer.home, "rules.json"), JSON.stringify({ rules }));
  const settings = { ...model.settings, stepLimit: 2 * CALLS_IN_CHAT };
  await foyer.launch({ servers: Object.fromEntries(servers), settings });
  await foyer.button(`Servers ${hosted.size} ready`).waitFor();
  const { page } = foyer;
  // Each card starts where the last one ended, which halves the resizing and the changes of theme.
  const [sizes, themes] = [[...SIZES], [...THEMES]];

  for (let start = 0; start < calls.length; start += CALLS_IN_CHAT) {
    const some = calls.slice(start, start + CALLS_IN_CHAT);
    // Having read elsewhere, each card also asks about a flow, which takes room.
    model.push({ calls: [{ name: "notes__read", arguments: {} }] });
    for (const { host, tool, values } of some) model.push({ calls: [{ name: `${host}__${tool}`, arguments: values }] });
    model.push({ text: "Finished." });
    await page.keyboard.press("ControlOrMeta+n");
    await foyer.send("Call the tools");
    for (const { label, host, tool, values } of some) {
      const card = `.approval-card[aria-label=${JSON.stringify(`${host} ${tool}`)}]`;
      await page.waitForFunction((it) => document.querySelector(it), card);
      for (const [width, height] of sizes.reverse()) {
        await foyer.resize(width, height);
        for (const colorScheme of themes.reverse()) {
          await page.emulateMedia({ colorScheme });
          const missing = await page.evaluate(outOfSight, Object.keys(values)[0]);
          if (missing.length > 0) misses.push(`${label} at ${width}×${height}, ${colorScheme}: ${missing.join(", ")}`);
          checks++;
        }
      }
      await page.evaluate(() => document.querySelector<HTMLElement>(".approval-denial > button")?.click());
    }
    await foyer.log.getByText("Finished.").waitFor();
    process.stderr.write(`${start + some.length} of ${calls.length} tools, ${misses.length} misses\n`);
  }
} finally {
  for (const miss of misses) console.log(miss);
  await foyer.quit();
  await model.close();
  rmSync(foyer.scratch, { recursive: true, force: true });
}

report(`Views of ${calls.length} tools' approvals with something out of sight`, `${misses.length} of ${checks}`, {
  text: "none",
  holds: misses.length === 0 && checks > 0,
});
