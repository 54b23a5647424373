import { onTestFinished } from "vitest";
import { chatting } from "./chatting.ts";
import { openHost, scratchHome } from "./host.ts";
import { type Script, startScriptedModel } from "./scripted-model.ts";
import { type Part, stagedServer } from "./staged.ts";

interface Staging {
  /** Changes to the project `shop`. */
  shop?: object;
  inside?: Partial<Part>;
  script?: Script;
  settings?: object;
}

const ALLOW_ALL = { rules: [{ action: "allow", server: "*", tool: "*" }], flows: [{ from: "*", to: "*" }] };

async function provider(script: Script) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  return model;
}

/**
 * A home whose rules allow everything, and whose default provider is `cloud`. Its project `shop` has the server `inside`
 * but not `outside`, and admits only the provider `local`.
 */
export async function projectHome({ shop, inside: part, script = () => ({ text: "Done." }), settings }: Staging = {}) {
  const home = scratchHome();
  const serverNamed = (name: string, changes?: Partial<Part>) =>
    stagedServer(home.path, name, {
      instructions: `The guide of ${name}.`,
      tools: [{ name: "work" }],
      resources: { "note://a": `The note of ${name}.` },
      prompts: { greet: `The prompt of ${name}.` },
      ...changes,
    });
  const [inside, outside] = [serverNamed("inside", part), serverNamed("outside")];
  const [local, cloud] = await Promise.all([provider(script), provider(script)]);
  const providers = { local: local.settings.providers.scripted, cloud: cloud.settings.providers.scripted };
  const projectsWith = (changes?: object) => ({
    projects: {
      shop: { servers: ["inside"], providers: ["local"], model: "local/test", ...shop, ...changes },
      open: { servers: ["inside", "outside"] },
    },
  });
  const entries = { inside: inside.entry, outside: outside.entry };
  home.setServers(entries);
  home.write("settings.json", { model: "cloud/test", providers, ...settings });
  home.write("rules.json", ALLOW_ALL);
  home.write("projects.json", projectsWith());
  return {
    ...{ home, inside, outside, local, cloud, entries, serverNamed },
    /** From outside Foyer. */
    editShop: (changes: object) => home.write("projects.json", projectsWith(changes)),
  };
}

/** That home, with the core open on it. */
export async function projectHost(staging?: Staging) {
  const staged = await projectHome(staging);
  const host = openHost(staged.home);
  const moves = chatting(host);
  return {
    ...host,
    ...staged,
    ...moves,
    /** Begins a chat in `shop`. */
    begin: (text = "Go", more: object = {}) => moves.say(text, null, { project: "shop", ...more }),
  };
}
