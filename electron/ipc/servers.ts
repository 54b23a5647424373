import { sampleEdits } from "../core/config/samples.ts";
import { removalEdits, switchEdits, updateEdits } from "../core/config/server-edits.ts";
import { allowsTool } from "../core/config/server-entry.ts";
import type { Host } from "../core/host.ts";
import type { Handlers } from "./handlers.ts";

export function serverHandlers({ servers, files }: Host): Handlers<"servers"> {
  return {
    "servers.tools": ({ server }) => {
      const { allTools, entry } = servers.get(server);
      return allTools.map((tool) => ({ ...tool, isOn: Boolean(entry && allowsTool(entry, tool.name)) }));
    },
    "servers.restart": ({ server }) => servers.get(server).restart(),
    "servers.addSamples": () => files.servers.edit(sampleEdits),
    "servers.remove": async ({ server }) => {
      const { account } = servers.get(server);
      files.servers.edit((file) => removalEdits(file, server));
      await account.signOut();
    },
    "servers.switch": ({ server, tool, isOn }) => files.servers.edit((file) => switchEdits(file, server, tool, isOn)),
    "servers.log": ({ server, after }) => servers.get(server).log.after(after),
    "servers.signIn": ({ server, scopes }) => servers.signIn(server, scopes),
    "servers.cancelSignIn": ({ server }) => servers.get(server).account.cancelSignIn(),
    "servers.signOut": ({ server }) => servers.signOut(server),
    "servers.update": (changes) => files.servers.edit((file) => updateEdits(file, changes)),
  };
}
