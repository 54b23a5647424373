import type { Command } from "commander";
import type { Chat } from "../../shared/chat.ts";
import { formatBytes } from "../../shared/format.ts";
import type { Store } from "../core/store/store.ts";
import { chatJson, exportChat } from "../core/chats/export/export.ts";
import { EXIT, type JsonOption, printPieces, report } from "./output.ts";
import { withHost } from "./with-host.ts";

type Listed = Pick<Chat, "id" | "title" | "status" | "updatedAt"> & { snippet?: string };

function listed({ id, title, status, updatedAt }: Chat): Listed {
  return { id, title, status, updatedAt };
}

async function search(store: Store, query: string): Promise<Listed[]> {
  const { hits } = await store.search.everywhere(query, { onePerChat: true });
  return hits.map(({ chatId, snippet: { before, match, after } }) => ({
    ...listed(store.chats.get(chatId)),
    snippet: before + match + after,
  }));
}

export function addHistoryCommands(program: Command): void {
  program
    .command("chats")
    .description("list chats, the latest first")
    .option("--search <text>", "only chats whose title, messages or results hold these words")
    .action((options: JsonOption & { search?: string }) =>
      withHost({ needs: [] }, async ({ store }) => {
        const chats = options.search ? await search(store, options.search) : store.chats.list().map(listed);
        report(options, chats, () =>
          chats.map(({ id, title, snippet }) => `${id}  ${title}${snippet ? `\n    ${snippet}` : ""}`),
        );
        return EXIT.done;
      }),
    );

  program
    .command("export")
    .description("print a whole chat, as Markdown or with --json")
    .argument("<chat>")
    .action((chatId: string, options: JsonOption) =>
      withHost({ needs: [] }, async ({ store }) => {
        const { toMarkdown } = await import("../core/chats/export/markdown.ts");
        await printPieces(options, options.json ? chatJson(store, chatId) : toMarkdown(exportChat(store, chatId)));
        return EXIT.done;
      }),
    );

  program
    .command("import-chat")
    .description("add a chat from a file that `foyer export --json` wrote")
    .argument("<file>")
    .action((file: string, options: JsonOption) =>
      withHost({ needs: [] }, async (host) => {
        const { importChat } = await import("../core/chats/export/import-chat.ts");
        const chat = listed(host.store.chats.get(await importChat(host, file)));
        report(options, chat, () => [`${chat.id}  ${chat.title}`]);
        return EXIT.done;
      }),
    );

  program
    .command("shrink")
    .description("give the database's free space back to the disk now, however long that takes")
    .action((options: JsonOption) =>
      withHost({ needs: [] }, async ({ store: { space } }) => {
        const bytesBefore = space.bytes;
        await space.giveBack({ isAskedFor: true });
        const { bytes } = space;
        report(options, { bytesBefore, bytes }, () => [`From ${formatBytes(bytesBefore)} to ${formatBytes(bytes)}.`]);
        return EXIT.done;
      }),
    );
}
