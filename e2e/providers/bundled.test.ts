import { expect, test } from "vitest";
import { foyer, scratchHome } from "../support/host.ts";
import { WIRES } from "./endpoint.ts";
import { fakeProvider } from "./harness.ts";

// Adapters are loaded on first use, so nothing else would notice one that broke in bundling.
test.each(WIRES)("the built command line answers through $type", async (wire) => {
  const home = scratchHome();
  const { provider } = await fakeProvider(wire);
  home.write("settings.json", { model: `acme/${wire.model}`, providers: { acme: provider } });
  const { code, json } = await foyer(home, ["run", "Hello", "--json"]);
  expect([code, json.status, json.text]).toEqual([0, "done", "OK"]);
});
