import { spawn } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { fromRoot } from "../../scripts/paths.js";
import { openHost, scratchHome } from "../support/host.ts";
import { nodeEntry } from "../support/servers.ts";
import { logOf, storeChat } from "../support/stored-chat.ts";
import { isFullRun } from "./chance.ts";

const CHARACTERS = isFullRun ? 60e6 : 1.5e6;

/** Runs a command in a heap that is smaller than the full-size chat, and returns the file that holds its output. */
async function printed(home, args: string[]) {
  const path = join(home.path, `${args.join("").replace(/\W/g, "")}.out`);
  const entry = nodeEntry(fromRoot("dist/electron/cli.cjs"), args);
  const output = openSync(path, "w");
  const child = spawn(entry.command, ["--max-old-space-size=500", ...entry.args], {
    env: { ...process.env, ...entry.env, FOYER_HOME: home.path },
    stdio: ["ignore", output, "pipe"],
  });
  closeSync(output);
  onTestFinished(() => void child.kill());
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return path;
}

test(`a chat with nine results of ${CHARACTERS / 1e6} MB is exported and imported whole`, async () => {
  const [from, to] = [scratchHome(), scratchHome()];
  const { store } = openHost(from);
  const chatId = await storeChat(
    store,
    Array.from({ length: 9 }, (_, index) => CHARACTERS + 100 * index)
      .values()
      .map(logOf),
  );
  expect(statSync(await printed(from, ["export", chatId])).size).toBeGreaterThan(9 * CHARACTERS);
  await printed(to, ["import-chat", await printed(from, ["export", chatId, "--json"])]);

  const digests = ({ chats, contents }) =>
    contents.listIn(chats.list()[0].id).map(({ id }) => hash("sha1", contents.json(id)));
  const imported = digests(openHost(to).store);
  expect([imported.length, imported]).toEqual([9, digests(store)]);
}, 600_000);
