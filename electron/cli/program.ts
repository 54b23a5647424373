import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { messageOf } from "../../shared/errors.ts";
import { ConfigError, InstallInputError, MalformedArguments } from "../core/api/api.ts";
import { addAccountCommands } from "./account-commands.ts";
import { addFileCommands } from "./file-commands.ts";
import { addHistoryCommands } from "./history-commands.ts";
import { addImportCommand } from "./import-command.ts";
import { addInstallCommands } from "./install-commands.ts";
import { addJobCommands } from "./job-commands.ts";
import { addModelCommands } from "./model-commands.ts";
import { EXIT, tell, UsageError } from "./output.ts";
import { addProjectCommands } from "./project-commands.ts";
import { addResourceCommands } from "./resource-commands.ts";
import { addRunCommands } from "./run-commands.ts";
import { addServerCommands } from "./server-commands.ts";
import { addSkillCommands } from "./skill-commands.ts";
import { addTrustCommands } from "./trust-commands.ts";

const program = new Command("foyer")
  .description("A chat client and Model Context Protocol host. With no command, it opens the window.")
  .version(manifest.version)
  .addHelpText(
    "after",
    "\nExit codes: 0 done, 1 failed, 2 bad usage or an unreadable configuration file, 3 waiting for a person.",
  )
  .showHelpAfterError("Add --help to see the usage.")
  .exitOverride();
addRunCommands(program);
addProjectCommands(program);
addJobCommands(program);
addModelCommands(program);
addServerCommands(program);
addResourceCommands(program);
addSkillCommands(program);
addImportCommand(program);
addInstallCommands(program);
addAccountCommands(program);
addTrustCommands(program);
addHistoryCommands(program);
addFileCommands(program);
const leaves = program.commands.flatMap((command) => (command.commands.length > 0 ? command.commands : [command]));
for (const command of leaves) command.option("--json", "print one JSON document on stdout");

export async function runCommand(): Promise<void> {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on("error", () => {});
  try {
    await program.parseAsync(process.argv, { from: "node" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
    } else {
      tell(`foyer: ${messageOf(error)}`);
      const isUsage = [UsageError, ConfigError, MalformedArguments, InstallInputError].some(
        (it) => error instanceof it,
      );
      process.exitCode = isUsage ? EXIT.usage : EXIT.failed;
    }
  }
  // Idle sockets would keep the process alive, and exiting at once would cut a piped document short.
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}
