import { chatting } from "./chatting.ts";
import { openHost, scratchHome, scriptedModel } from "./host.ts";
import type { Step } from "./scripted-model.ts";
import { stagedServer } from "./staged.ts";

export const scriptStep = (code: string): Step => ({ calls: [{ name: "run_script", arguments: { code } }] });

/** A home whose model runs `code` and then only says "Done.", with a server `box` whose `get` a rule allows. */
export async function scripting(code: string, { rules = [] as object[], entry = {} } = {}) {
  const home = scratchHome();
  const box = stagedServer(home.path, "box", {
    tools: [
      { name: "get", reply: '[{"id":1834567890123456789,"card":"4111-1111"}]' },
      { name: "put", inputSchema: { type: "object", properties: { n: { type: "integer" } } } },
      { name: "other" },
      { name: "broken", reply: { result: { isError: true, content: [{ type: "text", text: "No such row" }] } } },
    ],
  });
  home.setServers({ box: { ...box.entry, ...entry } });
  home.write("rules.json", { rules: [{ action: "allow", server: "box", tool: "get" }, ...rules] });
  const model = await scriptedModel(home, () => ({ text: "Done." }));
  model.push(scriptStep(code));
  const open = () => {
    const host = openHost(home);
    return { host, ...chatting(host) };
  };
  const sent = () => box.received().flatMap(({ tool, arguments: values }) => (tool === "put" ? [values] : []));
  return { home, box, model, open, sent, ...open() };
}
