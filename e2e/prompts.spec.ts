import { expect, test } from "./support/app.ts";
import { audit } from "./support/audit.ts";
import { chips, field, lastSent, options, pick, preview } from "./support/library.ts";
import { dialog, everythingOverStdio } from "./support/questions.ts";
import { stdioFixture } from "./support/servers.ts";

const TEAMS = {
  Engineering: ["Alice", "Bob", "Charlie"],
  Sales: ["David", "Eve", "Frank"],
  Marketing: ["Grace", "Henry", "Iris"],
  Support: ["John", "Kim", "Lee"],
};

/** Types into a field, checks what the server suggests, and takes the last suggestion. */
async function complete(foyer, name, typed, suggestions) {
  await field(foyer, name).fill(typed);
  await expect(options(foyer, "Suggestions")).toHaveText(suggestions);
  await options(foyer, "Suggestions").last().click();
  await expect(field(foyer, name)).toHaveValue(suggestions.at(-1));
}

test("every prompt and completion of server-everything works from the window", async ({ foyer, model }) => {
  const plans = {
    "simple-prompt": { says: "This is a simple prompt without arguments." },
    "args-prompt": { fill: () => field(foyer, "city").fill("Oslo"), says: "What's weather in Oslo?" },
    "completable-prompt": {
      async fill() {
        await expect(options(foyer, "Suggestions")).toHaveText(Object.keys(TEAMS));
        await audit(foyer, "prompt completions");
        for (const [team, members] of Object.entries(TEAMS)) {
          await complete(foyer, "department", team.slice(0, 2), [team]);
          await complete(foyer, "name", "", members);
        }
      },
      says: "Please promote Lee to the head of the Support team.",
    },
    "resource-prompt": {
      async fill() {
        await complete(foyer, "resourceType", "", ["Text", "Blob"]);
        await complete(foyer, "resourceType", "T", ["Text"]);
        await complete(foyer, "resourceId", "3", ["3"]);
      },
      says: "Resource 3: This is a plaintext resource",
    },
  };
  await foyer.launch({ servers: { everything: everythingOverStdio() }, settings: model.settings });
  await foyer.serversReady(1);
  await foyer.composer.press("/");
  await expect(options(foyer, "Prompts")).toContainText(Object.keys(plans));
  await expect(options(foyer, "Prompts")).toHaveCount(Object.keys(plans).length);
  await audit(foyer, "prompt picker");
  await foyer.composer.press("Backspace");

  for (const [name, { fill, says }] of Object.entries(plans)) {
    await test.step(name, async () => {
      await pick(foyer, `/${name.slice(0, 4)}`, name);
      if (fill) {
        await fill();
        await foyer.button("Preview").click();
      }
      await expect(preview(foyer)).toContainText(says);
      model.push({ text: `Answered ${name}.` });
      await foyer.button("Send", foyer.page.getByRole("dialog")).click();
      await foyer.answered(`Answered ${name}.`);
      expect(lastSent(model).at(-1)).toContain(says);
      await expect(foyer.log).toContainText(says);
    });
  }
  await audit(foyer, "prompts sent");
});

test("a prompt is filled in, previewed and sent with its roles, and a bad one fails alone", async ({
  foyer,
  model,
}) => {
  await foyer.launch({ servers: { notes: stdioFixture("protocol") }, settings: model.settings });
  const { page } = foyer;
  await foyer.serversReady(1);
  await foyer.resize(800, 600);

  const failures = { broken: "cannot be made", hollow: "has no messages", oversized: "the limit of 64 MiB" };
  for (const [name, message] of Object.entries(failures)) {
    await pick(foyer, `/${name}`, name);
    await expect(preview(foyer).getByRole("alert")).toContainText(message);
    await expect(foyer.button("Send", dialog(foyer, `/${name}`))).toHaveCount(0);
    await expect(foyer.button("Try again", dialog(foyer, `/${name}`))).toBeFocused();
    if (name === "broken") await audit(foyer, "failed prompt");
    await page.keyboard.press("Escape");
    await expect(foyer.composer).toBeFocused();
  }

  await foyer.composer.fill("fn main() {}");
  await foyer.button("Use a prompt").click();
  await expect(options(foyer, "Prompts")).toHaveCount(6);
  await options(foyer, "Prompts").filter({ hasText: "/review" }).click();
  await expect(options(foyer, "Suggestions")).toHaveText(["python", "rust", "typescript"]);
  await page.keyboard.press("Enter");
  await expect(field(foyer, "language")).toHaveJSProperty("validity.valueMissing", true);
  await expect(preview(foyer)).toHaveCount(0);
  await complete(foyer, "language", "r", ["rust"]);
  await page.keyboard.press("Enter");
  await expect(preview(foyer)).toContainText("Review my rust code.");

  await test.step("a changed value must be previewed again", async () => {
    await field(foyer, "focus").fill("leaks");
    await expect(foyer.button("Add to message")).toHaveCount(0);
    await page.keyboard.press("Enter");
    await expect(preview(foyer).getByRole("figure")).toHaveText([
      /^As youReview my rust code for leaks\./,
      /^As the modelGladly/,
    ]);
    await audit(foyer, "prompt preview");
  });

  await foyer.button("Add to message").click();
  await expect(chips(foyer)).toHaveText([/^\/review.*2 messages/]);
  await foyer.button(/^\/review/, chips(foyer)).click();
  await expect(preview(foyer)).toContainText("for leaks");
  await foyer.button("Close").click();
  expect(model.requests).toEqual([]);
  model.push({ text: "No leaks." });
  await foyer.composer.press("Enter");
  await foyer.answered("No leaks.");
  expect(lastSent(model)).toEqual([
    "user: Review my rust code for leaks.",
    "assistant: Gladly. Show it to me.",
    "user: fn main() {}",
  ]);
  await audit(foyer, "prompt in the chat");

  await test.step("the dialog makes way for its server's question", async () => {
    await pick(foyer, "/welcome", "welcome");
    await dialog(foyer, "Question from notes").getByLabel("Name").fill("the night shift");
    await foyer.button("Send answer").click();
    await expect(preview(foyer)).toContainText("Welcome the night shift.");
  });

  await test.step("a removed prompt is not sent, and a path is only text", async () => {
    await foyer.button("Add to message").click();
    await foyer.button("Remove /welcome").click();
    model.push({ text: "A folder." });
    await page.keyboard.type("/tmp\n");
    await foyer.answered("A folder.");
    expect(lastSent(model).at(-1)).toBe("user: /tmp");
  });
});
