// Usage: forms.ts FOLDER. Counts the catalogue's tools whose forms need raw JSON, and opens every form in the window.
import { rmSync } from "node:fs";
import { type FieldSchema, type Shape, ToolSchema } from "../../renderer/ui/arguments/shapes.ts";
import type { JsonObject } from "../../shared/json.ts";
import { Foyer } from "../support/app.ts";
import { stagedServer } from "../support/staged.ts";
import { readCatalogue } from "./corpus.ts";
import { report } from "./report.ts";

const LEVELS_OPENED = 3;

/** Every field that a person can reach in a form, through any alternative and at any depth. */
function fieldsIn(tool: ToolSchema): FieldSchema[] {
  function inside(shape: Shape): FieldSchema[] {
    const parts =
      shape.kind === "list"
        ? [...shape.first, shape.rest]
        : shape.kind === "object"
          ? [...shape.properties.values(), shape.others]
          : [];
    return parts.flatMap((part) => (part ? tool.field(part) : []));
  }
  const fields = new Set(tool.shapes.flatMap(inside));
  for (const field of fields) for (const next of field.shapes.flatMap(inside)) fields.add(next);
  return [...fields];
}

function needsJson(schema: JsonObject): boolean {
  const tool = ToolSchema.of(schema);
  return tool.shapes.length === 0 || fieldsIn(tool).some(({ shapes }) => shapes.some(({ kind }) => kind === "json"));
}

const tools = readCatalogue(process.argv[2] ?? "").map(({ server, definition }) => ({
  ...definition,
  name: `${server}.${definition.name}`,
}));
const share = (some: unknown[]): string =>
  `${some.length} of ${tools.length}, ${((100 * some.length) / tools.length).toFixed(1)}%`;
const raw = tools.filter(({ inputSchema }) => needsJson(inputSchema));
const free = tools.filter(({ inputSchema }) => fieldsIn(ToolSchema.of(inputSchema)).some(({ isFree }) => isFree));
report("Forms that need raw JSON somewhere", share(raw), { text: "under 3%", holds: raw.length < 0.03 * tools.length });
for (const { name } of raw) console.log(`  ${name}`);
report("Forms with a value of no stated type, for which the person picks one", share(free));

// The window must not start as Node.
delete process.env.ELECTRON_RUN_AS_NODE;
const foyer = new Foyer();
try {
  await foyer.launch({ servers: { all: stagedServer(foyer.scratch, "all", { tools }).entry } });
  await foyer.serversReady(1);
  await foyer.show("Servers");
  await foyer.resize(800, 560);
  await foyer.page.locator(".tool-line").first().waitFor();
  while (await foyer.button("Show more").isVisible()) await foyer.button("Show more").click();
  const seen: { name: string; isShown: boolean; hasJson: boolean; isWide: boolean }[] =
    await foyer.page.evaluate(`(async () => {
    const seen = [];
    const press = async (button) => { button.click(); await new Promise((done) => setTimeout(done)); };
    for (const tool of document.querySelectorAll(".tool")) {
      const line = tool.querySelector(".tool-line");
      await press(line);
      for (let level = 0; level < ${LEVELS_OPENED}; level++)
        for (const button of tool.querySelectorAll(".field-actions button")) await press(button);
      const form = tool.querySelector(".arguments-form");
      seen.push({
        name: line.querySelector("strong").textContent,
        isShown: tool.isConnected && Boolean(form?.querySelector(".input") || /takes no arguments/.test(tool.textContent)),
        hasJson: Boolean(tool.querySelector('.arguments-text, [data-kind="json"]')),
        isWide: Boolean(form && form.scrollWidth > form.clientWidth),
      });
      await press(line);
    }
    return seen;
  })()`);
  const good = seen.filter(({ isShown, isWide }) => isShown && !isWide);
  const holds = good.length === tools.length && foyer.pageErrors.length === 0;
  report(`Forms that open ${LEVELS_OPENED} levels deep and fit an 800 px window`, share(good), {
    text: "all, with no error",
    holds,
  });
  for (const line of [...seen.filter((it) => !good.includes(it)).map(({ name }) => name), ...foyer.pageErrors])
    console.log(`  ${line}`);
  report("Of those, forms that showed a JSON box", share(seen.filter(({ hasJson }) => hasJson)));
} finally {
  await foyer.quit();
  rmSync(foyer.scratch, { recursive: true, force: true });
}
