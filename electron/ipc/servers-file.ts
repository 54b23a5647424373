import type { Importer } from "../core/config/import/importer.ts";
import { serversJsonSchema } from "../core/config/json-schemas.ts";
import { checkServers } from "../core/config/server-edits.ts";
import type { Host } from "../core/host.ts";
import { pickFile } from "../shell/file-picker.ts";
import type { Handlers } from "./handlers.ts";

export function serversFileHandlers(host: Host): Handlers<"serversFile" | "import"> {
  const file = host.files.servers;
  let loading: Promise<Importer> | undefined;
  const importer = (): Promise<Importer> => {
    loading ??= import("../core/config/import/importer.ts").then(({ Importer }) => new Importer(host));
    return loading;
  };
  return {
    "serversFile.read": () => ({ text: file.text(), schema: serversJsonSchema() }),
    "serversFile.check": ({ text }) => checkServers(text),
    "serversFile.save": ({ text, basedOn }) => {
      if (file.text() !== basedOn) throw new Error("servers.json was changed elsewhere since you opened it here.");
      file.write(text);
    },
    "import.paste": async ({ text }) => (await importer()).fromText(text),
    "import.findInstalled": async () => (await importer()).fromInstalledHosts(),
    "import.pickFile": async () => {
      const path = await pickFile("MCP configuration", ["json", "jsonc", "toml"]);
      return path ? (await importer()).fromFile(path) : { candidates: [], problems: [] };
    },
    "import.add": async ({ chosen }) => (await importer()).add(chosen),
  };
}
