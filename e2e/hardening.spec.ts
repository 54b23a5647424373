import { once } from "node:events";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "./support/app.ts";
import { recordOpenedLinks } from "./support/questions.ts";

/** Every address in these tests is this listener's. It counts connections, so even a bare handshake shows. */
const test = base.extend({
  listener: async ({ afterwards }, use) => {
    const server = createServer((_, response) => response.end());
    const listener = { host: "", url: "", connections: 0 };
    server.on("connection", () => listener.connections++);
    await once(server.listen(0, "127.0.0.1"), "listening");
    afterwards(() => server.close().closeAllConnections());
    listener.host = `127.0.0.1:${server.address().port}`;
    listener.url = `http://${listener.host}`;
    await use(listener);
  },
});

test("an answer's HTML stays text, its images are not loaded, and its links say where they go", async ({
  foyer,
  model,
  listener,
}) => {
  const html = `<img src="${listener.url}/tag" onerror="document.title='ran'">`;
  const text = [
    html,
    "Inline <script>document.title='ran'</script> too.",
    `![A chart](${listener.url}/image?secret=1)`,
    `[Your bank](${listener.url}/login)`,
    `[A script](javascript:document.title='ran') and [a file](${pathToFileURL(foyer.file("note.txt"))})`,
    "The end.",
  ].join("\n\n");
  model.push({ text });
  await foyer.launch({ settings: model.settings });
  const opened = await recordOpenedLinks(foyer);
  await foyer.send("<b>Hello</b>");
  await foyer.answered("The end.");

  await expect(foyer.log).toContainText("<b>Hello</b>");
  await expect(foyer.log).toContainText(html);
  await expect(foyer.log.locator("img, script, b")).toHaveCount(0);
  await expect(foyer.log.getByRole("link")).toHaveText(["A chart", "Your bank"]);
  await expect(foyer.log).toContainText(`Your bank (${listener.host})`);
  await foyer.log.getByRole("link", { name: "Your bank" }).click();
  await expect.poll(opened).toEqual([`${listener.url}/login`]);
  await expect(foyer.page).toHaveTitle("<b>Hello</b> – Foyer");
  expect(listener.connections).toBe(0);
});

test("the page has no Node, no network, no navigation and no unchecked way to the core", async ({
  foyer,
  listener,
}) => {
  await foyer.launch();
  const { page, app } = foyer;
  const opened = await recordOpenedLinks(foyer);
  const address = page.url();

  expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.foyer).sort()])).toEqual([
    "undefined",
    "undefined",
    ["invoke", "onEvents", "pathOf", "startsFolded"],
  ]);
  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });

  const outcomes = await page.evaluate(async ({ url, host }) => {
    const outcomeOf = (target, success) =>
      new Promise((resolve) => {
        target.addEventListener(success, () => resolve("reached"));
        target.addEventListener("error", () => resolve("blocked"));
      });
    document.head.append(Object.assign(document.createElement("script"), { textContent: "window.inline = 'ran'" }));
    return {
      fetch: await fetch(url, { mode: "no-cors" }).then(
        () => "reached",
        () => "blocked",
      ),
      image: await outcomeOf(Object.assign(new Image(), { src: url }), "load"),
      socket: await outcomeOf(new WebSocket(`ws://${host}`), "open"),
      inlineScript: window.inline ?? "blocked",
      popup: window.open(url) ? "opened" : "blocked",
    };
  }, listener);
  expect(new Set(Object.values(outcomes)), JSON.stringify(outcomes)).toEqual(new Set(["blocked"]));

  const invoke = (channel, request) => page.evaluate((pair) => window.foyer.invoke(...pair), [channel, request]);
  expect(await invoke("no.such.channel", {})).toMatchObject({ ok: false });
  expect(await invoke("chats.list", { limit: "all" })).toMatchObject({ ok: false });
  expect(await invoke("app.openLink", { url: pathToFileURL(foyer.file("note.txt")).href })).toMatchObject({
    ok: false,
  });

  const wasPrevented = await app.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    return new Promise((resolve) => {
      for (const name of ["will-frame-navigate", "will-navigate"]) {
        webContents.once(
          name,
          (event) => (event.defaultPrevented || name === "will-navigate") && resolve(event.defaultPrevented),
        );
      }
    });
  }, listener.url);
  expect(wasPrevented).toBe(true);
  expect(
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((w) => w.webContents.getURL())),
  ).toEqual([address]);
  expect(await opened()).toEqual([]);
  expect(listener.connections).toBe(0);
});
