import type { Command } from "commander";
import { exportChat, toMarkdown } from "../core/export.ts";
import { EXIT, type JsonOption, report } from "./output.ts";
import { withHost } from "./with-host.ts";

export function addHistoryCommands(program: Command): void {
  program
    .command("chats")
    .description("list chats, the latest first")
    .option("--search <text>", "only chats whose title or messages hold this text")
    .action((options: JsonOption & { search?: string }) =>
      withHost({ needs: [] }, ({ store }) => {
        const found = options.search ? store.chats.search(options.search) : store.chats.list();
        const chats = found.map(({ id, title, status, updatedAt }) => ({ id, title, status, updatedAt }));
        report(options, chats, () => chats.map(({ id, title }) => `${id}  ${title}`));
        return EXIT.done;
      }),
    );

  program
    .command("export")
    .description("print a whole chat, as Markdown or with --json")
    .argument("<chat>")
    .action((chatId: string, options: JsonOption) =>
      withHost({ needs: [] }, ({ store }) => {
        const exported = exportChat(store, chatId);
        report(options, exported, () => [toMarkdown(exported)]);
        return EXIT.done;
      }),
    );
}
