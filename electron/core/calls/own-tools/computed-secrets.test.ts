import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { scripting } from "../../../../e2e/support/scripting.ts";

const KEY = "sk-live-x7Kq2mVb9TzR4471";
// As a cluster gives its secrets, which masking cannot see until a query decodes them.
const DECODED = `decode(from_base64('${btoa(KEY)}'))`;

async function withKey(code) {
  const setup = await scripting(code);
  await setup.host.api.secrets.useFile();
  await setup.host.api.secrets.set("cluster", KEY);
  return setup;
}

test("a key that a query decodes is masked in its rows and in its error", async () => {
  const { host, model, say } = await withKey("");
  const { chat } = await say();
  const queries = [`SELECT ${DECODED} AS key`, `SELECT ${DECODED}::INT`];
  model.push({ calls: queries.map((sql) => ({ name: "query_results", arguments: { sql, tables: {} } })) });
  await say("Go", chat.id);
  expect(model.results().slice(1)).toEqual(Array(2).fill(expect.stringContaining("[secret]")));
  expect([...(await host.api.chats.export(chat.id, "json"))].join("")).not.toContain(KEY);
});

test("a key that a script's query decodes is neither recorded nor passed on", async () => {
  const { home, say } = await withKey(`await call("box__put", (await sql("SELECT ${DECODED} AS key"))[0])`);
  expect((await say()).waiting[0].arguments).toEqual({ key: "[secret]" });
  using db = new DatabaseSync(join(home.path, "foyer.db"));
  expect(JSON.stringify(db.prepare("SELECT * FROM script_requests").all())).not.toContain(KEY);
});
