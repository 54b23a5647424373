import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { stagedServer } from "./support/staged.ts";

const CODE = 'const total = sum(rows); // in cents\nif (total > 100) console.log("<b>large</b>");';
const ANSWER = String.raw`## Totals

It costs $5 or $10, where $e^{i\pi} + 1 = 0$ and $\nonsense{x}$.

$$
\int_0^1 \frac{x^2}{\sqrt{1 + x}} \, dx
$$

- [x] Measured
- [ ] Fixed

| Region | Orders |
| :-- | --: |
| North | 12 |

- שלום, עולם!

${"```"}ts
${CODE}
`;

test("an answer streams as tables, tasks, maths and code, which is coloured once it is finished", async ({
  foyer,
  model,
}) => {
  await foyer.launch({ settings: model.settings });
  const { page, log } = foyer;
  await foyer.resize(800, 800);
  let finish: () => void;
  model.push({ text: ANSWER, hold: new Promise((resolve) => (finish = resolve)) });
  await foyer.send("مرحبا بالعالم!\nShow totals");
  await expect(log.locator("pre")).toContainText("large");
  await expect(log.locator(".katex")).toHaveCount(2);
  await expect(log.locator(".formula-source:visible")).toHaveText([String.raw`$\nonsense{x}$`]);
  await expect(log).toContainText("It costs $5 or $10, where");
  await expect(log.getByRole("cell", { name: "12" })).toHaveCSS("text-align", "right");
  await expect(log.getByRole("checkbox", { checked: true })).toHaveCount(1);
  await expect(log.getByRole("listitem").last()).toHaveCSS("direction", "rtl");
  await expect(log.locator(".bubble")).toHaveCSS("direction", "rtl");
  expect(page.workers()).toEqual([]);

  const starting = page.waitForEvent("worker");
  finish();
  const worker = await starting;
  const ended = worker.waitForEvent("close", { timeout: 30_000 });
  await expect(log.locator(".hljs-keyword")).toHaveText(["const", "if"]);
  await foyer.button("Copy code").click();
  await expect.poll(() => foyer.copiedText()).toBe(CODE);
  expect(await page.evaluate(() => document.fonts.ready.then((fonts) => fonts.check("italic 1em KaTeX_Math")))).toBe(
    true,
  );
  await audit(foyer, "markdown");
  await ended;

  await test.step("code out of view stays plain", async () => {
    model.push({ text: `\`\`\`py\n${"import os\n".repeat(400)}\`\`\`` });
    await foyer.send("More");
    const pieces = log.locator("pre").last().locator(".code-piece");
    await expect(pieces).toHaveCount(25);
    await expect(pieces.last().locator(".hljs-keyword")).toHaveCount(16);
    await expect(pieces.nth(12).locator(".hljs-keyword")).toHaveCount(0);
    await pieces.nth(12).scrollIntoViewIfNeeded();
    await expect(pieces.nth(12).locator(".hljs-keyword")).toHaveCount(16);
  });

  await test.step("Continue goes on inside a code block", async () => {
    model.push({ text: "```py\nfirst = 1\n", finishReason: "length" }, { text: "# second\n```\nThat is all." });
    await foyer.send("Longer");
    await foyer.button("Continue").click();
    await expect(log.locator("p").last()).toHaveText("That is all.");
    await expect(log.locator("pre").last()).toHaveText("# second");
  });
});

test("Markdown, HTML, maths and links from a model or a server run nothing and load nothing", async ({
  foyer,
  model,
  afterwards,
}) => {
  const hits = [];
  const listener = createServer((request, response) => response.end(String(hits.push(request.url))));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  afterwards(() => listener.close());
  const url = `http://127.0.0.1:${listener.address().port}`;
  const text = [
    `![picture](${url}/a.png) [script](javascript:window.ran=1) [page](data:text/html,hi) [web](${url}/b)`,
    `<script>window.ran=1</script><img src="${url}/c" onerror="window.ran=1"><iframe src="${url}/d"></iframe>`,
    `<link rel="stylesheet" href="${url}/e"><style>@import "${url}/f";</style><svg onload="window.ran=1"></svg>`,
    String.raw`$\href{javascript:window.ran=1}{x}$ $\includegraphics{${url}/g}$ $\htmlStyle{background:url(${url}/h)}{x}$`,
    String.raw`$\text{<img src=x onerror="window.ran=1">}$ $\def\a{\a\a}\a$`,
    `\`\`\`html\n<img src="${url}/i" onerror="window.ran=1">\n\`\`\``,
    "The end.",
  ].join("\n\n");
  const server = stagedServer(foyer.scratch, "pages", { tools: [{ name: "read", reply: text }] });
  await foyer.launch({ servers: { pages: server.entry }, settings: model.settings });
  const { page, log } = foyer;
  // The policy would block a load, so its complaints count as attempts.
  const attempts = [];
  page.on("request", (request) => request.url().startsWith("foyer://app/") || attempts.push(request.url()));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && attempts.push(message.text()));

  model.push({ calls: [{ name: "pages__read", arguments: {} }] }, { text });
  await foyer.send("Read it");
  await foyer.button("Allow once").click();
  await foyer.answered("The end.");
  await expect(log.locator(".katex")).toHaveCount(4);
  await expect(log.locator(".formula[title*='Too many expansions']")).toHaveCount(1);
  await expect(log.locator(".hljs-name")).toHaveText("img");
  await log.getByText("script", { exact: true }).click();
  await foyer.callLine("read").click();
  await expect(log.getByText("<script>window.ran=1</script>")).toHaveCount(2);

  await expect(log.locator("img, script, iframe, style, link, [onerror], [onload], [style*=url]")).toHaveCount(0);
  const addresses = await log.locator("[href]").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  expect(addresses).toEqual([`${url}/a.png`, `${url}/b`]);
  expect([await page.evaluate(() => window.ran), hits, attempts]).toEqual([undefined, [], []]);
});
