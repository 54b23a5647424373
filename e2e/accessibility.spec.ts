import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { stdioFixture } from "./support/servers.ts";

const ANSWER = `## Findings

Some **bold** text, \`code\` and a [link](http://127.0.0.1/docs).

- [x] Read the issue
- [ ] Fix it

| Version | Status |
| --- | ---: |
| 2.14.0 | 500 |

> A quotation.

\`\`\`sql
SELECT 1;
\`\`\`

That is all.`;

test("every view passes axe in both themes and fits a window 800 pixels wide", async ({ foyer, model }) => {
  const calls = [
    { name: "box__write_note", arguments: { text: "Line one\nLine\u200Btwo", tags: ["a", { b: 1 }] } },
    ...["media", "fail"].map((tool) => ({ name: `box__${tool}`, arguments: {} })),
    { name: "box__structured", arguments: { valid: false } },
  ];
  model.push({ reasoning: "Thinking it over.", calls }, { text: ANSWER });
  await foyer.launch({ settings: model.settings });
  await foyer.resize(800, 700);
  await audit(foyer, "the empty state");

  foyer.writeServers({ box: stdioFixture("modern"), missing: { command: foyer.file("no-such-command") } });
  await foyer.button("Attach a resource").click();
  await expect(foyer.page.getByRole("option")).toHaveCount(5);
  await audit(foyer, "the resource picker");
  await foyer.page.keyboard.press("Enter");

  await foyer.send("Show me everything");
  await foyer.button("Edit", foyer.card("box", "structured")).click();
  await audit(foyer, "an approval");
  await foyer.button("Discard changes").click();
  await foyer.button("Allow all 4").click();
  await foyer.answered("That is all.");
  for (const tool of ["media", "fail", "structured"]) await foyer.callLine(tool).click();
  await audit(foyer, "a conversation");

  await foyer.show("Servers");
  await expect(foyer.page.getByRole("region", { name: "missing" })).toBeVisible();
  await audit(foyer, "a failed server");
  await foyer.button(/^box /).click();
  await foyer.button(/^slow /).click();
  await audit(foyer, "a tool's form");

  await foyer.show("Settings");
  await foyer.button("Edit").click();
  await expect(foyer.page.getByLabel("Base URL")).toHaveValue(model.url);
  await audit(foyer, "the settings");
});
