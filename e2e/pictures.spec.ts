import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { pathToFileURL } from "node:url";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { barsOf, drawingIn, fence } from "./support/pictures.ts";
import { resultIdsIn } from "./support/scripted-model.ts";
import { stagedServer } from "./support/staged.ts";

/** Starts a chat that holds one result, and gives its id. */
async function launchWithResult(foyer, model) {
  const content = [{ type: "text", text: "region,total\nNorth,12.50\nSouth,7" }];
  const { entry } = stagedServer(foyer.scratch, "shop", { tools: [{ name: "sales", reply: { result: { content } } }] });
  await foyer.launch({ servers: { shop: entry }, settings: model.settings });
  await foyer.serversReady(1);
  model.push({ calls: [{ name: "shop__sales", arguments: {} }] }, { text: "Fetched." });
  await foyer.send("Fetch the sales");
  await foyer.button("Allow once").click();
  await foyer.answered("Fetched.");
  return resultIdsIn(model.requests.at(-1))[0];
}

async function save(foyer, figure) {
  const path = foyer.file(`${crypto.randomUUID()}.svg`);
  await foyer.chooseFile(path);
  await foyer.button("Save", figure).press("Enter");
  await expect.poll(() => existsSync(path) && readFileSync(path, "utf8")).toContain("</svg>");
  return readFileSync(path, "utf8");
}

test("a chart draws a stored result once it is written, follows the theme, and outlives one that loops", async ({
  foyer,
  model,
}) => {
  const id = await launchWithResult(foyer, model);
  const { page, log } = foyer;
  let finish: () => void;
  const text = fence("vega-lite", barsOf(id, { title: "Sales" })).trimEnd();
  model.push({ text, hold: new Promise((resolve) => (finish = resolve)) });
  await foyer.send("Draw them");
  const chart = log.getByRole("figure").first();
  await expect(chart).toContainText("Writing…");
  await expect(page.locator("iframe")).toHaveCount(0);
  const { height } = await chart.boundingBox();

  finish();
  const drawing = await drawingIn(chart);
  const north = drawing.getByLabel("region: North; total: 12.5");
  await expect(north).toBeVisible();
  await expect(chart).toHaveAccessibleName("Chart: Sales");
  await expect(chart).toContainText("From 2 rows of a result");
  expect((await chart.boundingBox()).height).toBe(height);
  await north.hover({ force: true });
  await expect(drawing.getByRole("paragraph")).toHaveText("region: North total: 12.5");
  expect(await save(foyer, chart)).toContain("region: South; total: 7");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(drawing.locator("svg")).toHaveCSS("background-color", "rgb(24, 24, 28)");

  await foyer.button("Enlarge").press("Enter");
  await expect(page.getByRole("dialog").frameLocator("iframe").getByLabel("region: South; total: 7")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(foyer.button("Enlarge")).toBeFocused();

  const endless = { transform: [{ filter: `test(/(a+)+$/, '${"a".repeat(60)}!')` }] };
  model.push({ text: fence("vega-lite", barsOf(id, endless)) + fence("mermaid", "flowchart LR\n  A --> [") });
  await foyer.send("Draw more");
  const [looping, broken] = [1, 2].map((index) => log.getByRole("figure").nth(index));
  await expect(looping).toContainText("Drawing…");
  await foyer.composer.pressSequentially("Still here");
  await foyer.button("Source", looping).press("Enter");
  await expect(looping.locator("pre")).toContainText("(a+)+");
  await expect(broken.locator(".callout")).toContainText("line 2");
  await expect(broken.locator("pre")).toHaveText("flowchart LR\n  A --> [");
  await audit(foyer, "pictures");
});

test("no kind of picture reaches a file, a listener or another chat's result", async ({ foyer, model, afterwards }) => {
  const server = createServer((_, response) => response.end());
  let connections = 0;
  server.on("connection", () => connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterwards(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const url = `http://${host}`;
  const file = (name, text) => writeFileSync(foyer.file(name), text) ?? pathToFileURL(foyer.file(name)).href;
  const script = file("private.js", "reached.push('file')");
  const sheet = file("private.css", "text { fill: rgb(1, 2, 3) !important }");
  const rows = file("private.json", '[{"region":"Private","total":1}]');

  const otherId = await launchWithResult(foyer, model);
  const html = `<script>const reached = []</script>
<link rel="preconnect" href="${url}"><link rel="stylesheet" href="${url}/style">
<img src="${url}/image"><iframe src="${url}/frame"></iframe><script src="${script}"></script>
<output></output><button onclick="location = '${url}/away'">Leave</button>
<script>
  const attempts = {
    fetch: () => fetch("${url}/fetch", { mode: "no-cors" }),
    socket: () => new Promise((onopen, onerror) => Object.assign(new WebSocket("ws://${host}"), { onopen, onerror })),
    rtc: () => new RTCPeerConnection().close(),
    bridge: () => (window.foyer ?? parent.foyer).invoke("content.get", { id: "${otherId}" }),
    neighbour: () => (parent === window ? Promise.reject() : parent[0].document),
  };
  const tried = Object.entries(attempts).map(([name, run]) => Promise.try(run).then(() => reached.push(name), () => {}));
  window.done = Promise.all(tried).then(() => (document.querySelector("output").value = "Reached: [" + reached.sort() + "]"));
</script>`;
  const svg = `<svg viewBox="0 0 200 40" onload="fetch('${url}/load')"><title>Logo</title>
<style>@import "${sheet}"; @import url(${url}/import); rect { fill: url(${url}/paint) }</style>
<script>fetch("${url}/script")</script><image href="${url}/image" width="9" height="9"/><use href="${rows}#a"/>
<foreignObject><iframe xmlns="http://www.w3.org/1999/xhtml" src="${script}"/></foreignObject>
<a href="javascript:fetch('${url}/link')"><text y="20">Drawn</text></a></svg>`;
  const mermaid = `%%{init: {"securityLevel": "loose", "themeCSS": "@import '${sheet}'; g { fill: url(${url}/css) }"}}%%
flowchart LR
  A["Drawn"] --> B@{ img: "${url}/node", label: "Image" }
  click A "${url}/click"`;
  const linked = { data: { values: [{}] }, mark: { type: "text", text: "Drawn", href: url, fill: `url(${url}/fill)` } };
  const refused = [barsOf(otherId), barsOf("", { data: { url } }), barsOf("", { data: { url: rows } })];
  const fences = [
    fence("svg", svg),
    fence("mermaid", mermaid),
    ...[linked, ...refused].map((it) => fence("vega-lite", it)),
  ];
  await foyer.show("New chat");
  model.push({ text: `${fences.join("")}${fence("html", html)}The end.` });
  await foyer.send("Draw");
  await foyer.answered("The end.");

  const figures = await foyer.log.getByRole("figure").all();
  for (const figure of figures.slice(0, 3)) {
    const drawn = (await drawingIn(figure)).locator("text", { hasText: "Drawn" });
    await expect(drawn).not.toHaveCSS("fill", "rgb(1, 2, 3)");
    expect(await save(foyer, figure)).not.toMatch(/script\b|onload|iframe|file:|127\.0\.0\.1/);
  }
  const reasons = [`This chat has no result with the id "${otherId}".`, 'cannot load a "url"', 'cannot load a "url"'];
  for (const [index, reason] of reasons.entries()) {
    await figures[3 + index].scrollIntoViewIfNeeded();
    await expect(figures[3 + index].locator(".callout")).toContainText(reason);
  }
  await expect(foyer.log.locator(".picture-preview")).toHaveCount(0);
  await foyer.button("Preview").click();
  const preview = foyer.log.frameLocator(".picture-preview > iframe");
  await expect(preview.getByRole("status")).toHaveText("Reached: []");
  await preview.getByRole("button", { name: "Leave" }).click();
  await expect(preview.getByRole("status")).toBeVisible();
  await foyer.button("Preview").click();
  await expect(foyer.log.locator(".picture-preview")).toHaveCount(0);
  expect(connections).toBe(0);

  // The control: the same page, outside Foyer's frames.
  const unconfined = await foyer.app.evaluate(
    async ({ BrowserWindow }, address) => {
      const window = new BrowserWindow({ show: false, webPreferences: { partition: "control" } });
      await window.loadURL(address);
      return window.webContents.executeJavaScript("done").finally(() => window.destroy());
    },
    file("control.html", html),
  );
  expect(unconfined).toBe("Reached: [fetch,file,rtc]");
  expect(connections).toBeGreaterThan(0);
});
