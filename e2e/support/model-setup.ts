import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import type { Settings } from "../../electron/core/config/settings.ts";
import { REQUEST } from "../../electron/ipc/channels.ts";
import type { ApiFormat } from "../providers/api-format.ts";
import { type FakeProvider, startProvider } from "../providers/endpoint.ts";
import { test as base, expect, type Foyer } from "./app.ts";

/** Adds `serve`, which starts a provider on loopback for the length of a test. */
export const test = base.extend<{ serve: (format: ApiFormat) => Promise<FakeProvider> }>({
  serve: async ({ afterwards }, use) => {
    const started: FakeProvider[] = [];
    await use(async (format) => {
      const fake = await startProvider(format);
      afterwards(fake.close);
      started.push(fake);
      return fake;
    });
    expect(started.flatMap(({ refusals }) => refusals)).toEqual([]);
  },
});

export function savedSettings({ home }: Foyer): Partial<Settings> {
  const path = join(home, "settings.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

export function chatModelButton(foyer: Foyer): Locator {
  return foyer.button(/^Model for this chat/);
}

/** Records every reply and event that the main process sends to the window from now on. */
export async function overhear({ app }: Foyer): Promise<() => Promise<string>> {
  const heard = await app.evaluateHandle(({ ipcMain, BrowserWindow }, channel) => {
    const sent: unknown[] = [];
    // Electron has no public way to wrap a handler.
    const handler = Reflect.get(ipcMain, "_invokeHandlers").get(channel);
    ipcMain.removeHandler(channel);
    ipcMain.handle(channel, async (...request) => {
      const reply = await handler(...request);
      sent.push(reply);
      return reply;
    });
    for (const { webContents } of BrowserWindow.getAllWindows()) {
      const send = webContents.send.bind(webContents);
      webContents.send = (name, ...events) => {
        sent.push(events);
        send(name, ...events);
      };
    }
    return sent;
  }, REQUEST);
  return () => heard.evaluate((sent) => JSON.stringify(sent));
}
