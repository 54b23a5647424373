// The investigation's path (see, restart, edit, deny, finish) against servers of both eras, over both transports.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, toolResults } from "./support/app.ts";
import { textOf } from "./support/scripted-model.ts";
import {
  filesystemEntry,
  readCalls,
  startEverythingHttp,
  startHttpFixture,
  stdioFixture,
  tapped,
} from "./support/servers.ts";

async function walkThePath({ foyer, model }, { entry, resource, edited, denied, beforeApproval }) {
  model.push(
    { calls: [edited, denied].map(({ tool, values }) => ({ name: `peer__${tool}`, arguments: values })) },
    { text: "All done." },
  );
  await foyer.launch({ servers: { peer: entry }, settings: model.settings });
  await foyer.serversReady(1);
  if (resource) {
    await foyer.composer.pressSequentially(`@${resource}`);
    await expect(foyer.page.getByRole("option").first()).toContainText(resource, { ignoreCase: true });
    await foyer.composer.press("Enter");
    await expect(foyer.page.getByRole("list", { name: "Attachments" })).toContainText(resource, { ignoreCase: true });
  }
  await foyer.send("Go ahead");
  await expect(foyer.approval).toHaveAccessibleName("Approve 2 tool calls");

  await foyer.quit();
  await foyer.launch();
  for (const { tool, values } of [edited, denied]) {
    await expect(foyer.card("peer", tool).getByRole("definition")).toHaveText(Object.values(values).map(String));
  }
  await beforeApproval?.();

  const card = foyer.card("peer", edited.tool);
  await foyer.button("Edit", card).click();
  await card.getByRole("textbox", { name: edited.field, exact: true }).fill("edited by a person");
  await foyer.button("Allow once", card).click();
  await foyer.button("Deny", foyer.card("peer", denied.tool)).click();
  await foyer.answered("All done.");
  await expect(foyer.callLine(edited.tool)).toContainText("Succeeded");
  expect(toolResults(model)[1]).toMatch(/denied|declined/i);
}

test("the official filesystem server, on real files", async ({ foyer, model }) => {
  const folder = foyer.file("notes");
  mkdirSync(folder);
  const [note, archive] = [join(folder, "note.txt"), join(folder, "archive")];
  await walkThePath(
    { foyer, model },
    {
      entry: tapped(filesystemEntry(folder), foyer.file("log")),
      edited: { tool: "write_file", values: { path: note, content: "proposed" }, field: "content" },
      denied: { tool: "create_directory", values: { path: archive } },
      beforeApproval() {
        expect(readCalls(foyer.file("log"))).toEqual([]);
        expect(readdirSync(folder)).toEqual([]);
      },
    },
  );
  expect(readFileSync(note, "utf8")).toBe("edited by a person");
  expect(existsSync(archive)).toBe(false);
});

test("server-everything, over HTTP", async ({ foyer, model, afterwards }) => {
  const { url, stop } = await startEverythingHttp();
  afterwards(stop);
  await walkThePath(
    { foyer, model },
    {
      entry: { url },
      resource: "architecture",
      edited: { tool: "echo", values: { message: "proposed" }, field: "message" },
      denied: { tool: "get-sum", values: { a: 1200, b: 34 } },
    },
  );
  expect(model.requests[0].messages.map(textOf).join("\n")).toMatch(/# Everything Server/);
  expect(toolResults(model)[0]).toContain("Echo: edited by a person");
  expect(toolResults(model)[1]).not.toContain("1234");
});

for (const transport of ["stdio", "HTTP"]) {
  test(`a server that speaks only 2026-07-28, over ${transport}`, async ({ foyer, model, afterwards }) => {
    const log = foyer.file("log");
    const http = transport === "HTTP" && (await startHttpFixture("modern", { log }));
    if (http) afterwards(http.stop);
    await walkThePath(
      { foyer, model },
      {
        entry: http ? { url: http.url } : stdioFixture("modern", { log }),
        resource: "readme",
        edited: { tool: "echo", values: { text: "proposed" }, field: "text" },
        denied: { tool: "write_note", values: { text: "unwanted" } },
        beforeApproval: () => expect(readCalls(log)).toEqual([]),
      },
    );
    expect(model.requests[0].messages.map(textOf).join("\n")).toContain("marmalade");
    expect(readCalls(log)).toEqual([{ tool: "echo", arguments: { text: "edited by a person" } }]);
    await foyer.show("Servers");
    await expect(foyer.page.getByRole("region", { name: "peer" })).toContainText("2026-07-28");
  });
}
