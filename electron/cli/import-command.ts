import type { Command } from "commander";
import { revealHidden } from "../../shared/hidden-characters.ts";
import type { Candidate } from "../../shared/server.ts";
import type { Host } from "../core/host.ts";
import { confirm, hasTerminal } from "./ask.ts";
import { EXIT, type JsonOption, report, tell } from "./output.ts";
import { withHost } from "./with-host.ts";

interface ImportOptions extends JsonOption {
  yes?: boolean;
  moveSecrets?: boolean;
}

function preview({ name, host, target, details, problem }: Candidate): void {
  const lines = [target, ...details, problem && `Skipped: ${problem}`].filter(Boolean);
  tell(revealHidden([`${name}${host && ` (from ${host})`}`, ...lines].join("\n  ")));
}

async function importServers(
  { files, secrets }: Host,
  file: string | undefined,
  options: ImportOptions,
): Promise<number> {
  const { Importer } = await import("../core/config/import/importer.ts");
  const importer = new Importer(files.servers, secrets);
  const { candidates, problems } = file ? importer.fromFile(file) : importer.fromInstalledHosts();
  for (const problem of problems) tell(problem);

  const asks = !file && !options.yes;
  const chosen: Candidate[] = [];
  for (const candidate of candidates) {
    preview(candidate);
    if (!candidate.problem && (!asks || (hasTerminal() && (await confirm("Add it?"))))) chosen.push(candidate);
  }
  const hasSecrets = chosen.some(({ secretCount }) => secretCount > 0);
  const moveSecrets =
    options.moveSecrets || (hasSecrets && asks && (await confirm("Move their secrets to the keychain?")));
  const added = await importer.add(chosen, { moveSecrets });

  report(options, added, () => [added.length > 0 ? `Added ${added.join(", ")}.` : "Nothing was added."]);
  if (hasSecrets && !moveSecrets)
    tell("Secrets were copied as they were written. --move-secrets puts them in the keychain.");
  const isWaiting = asks && !hasTerminal() && candidates.some(({ problem }) => !problem);
  if (isWaiting) tell("Run this on a terminal to choose, or add them all with --yes.");
  return isWaiting ? EXIT.waiting : EXIT.done;
}

export function addImportCommand(program: Command): void {
  program
    .command("import")
    .description("add the servers in another host's file; with no file, offer those found on this machine")
    .argument("[file]")
    .option("--yes", "add every server that is found, without asking")
    .option("--move-secrets", "put secrets in the keychain instead of servers.json")
    .action((file: string | undefined, options: ImportOptions) =>
      withHost({ needs: ["servers"] }, (host) => importServers(host, file, options)),
    );
}
