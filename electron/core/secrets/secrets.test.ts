import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { foyer, type Home, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { NO_KEYCHAIN, startKeychain } from "../../../e2e/support/keychain.ts";
import { stdioFixture } from "../../../e2e/support/servers.ts";

const SECRET = 's3cr"et-välue';

function everythingIn({ path }: Home): string {
  const files = readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8")).join();
}

test("a secret in a real keychain reaches the server and the provider, but no file, model, output or export", async () => {
  const { env, stop } = await startKeychain();
  onTestFinished(stop);
  const home = scratchHome();
  const entry = stdioFixture("legacy");
  const servers = { box: { ...entry, env: { ...entry.env, PLAIN_NAME: "${secret:box}" } } };
  home.setServers(servers);
  const model = await scriptedModel(home, [{ calls: [{ name: "box__env", arguments: {} }] }, { text: "Done." }]);
  home.write("settings.json", {
    ...model.settings,
    providers: { scripted: { ...model.settings.providers.scripted, apiKey: "${secret:key}" } },
  });

  expect((await foyer(home, ["servers"], { env })).stdout).toMatch(
    /variable: The secret "box" is not set.*foyer secret set box/s,
  );
  expect((await foyer(home, ["secret", "set", "box", "--json"], { env, input: `${SECRET}\r\n` })).json).toEqual({
    name: "box",
    store: "keychain",
  });
  await foyer(home, ["secret", "set", "key"], { env, input: "sk-s3cr-key" });
  const run = await foyer(home, ["run", "Go", "--allow", "*", "--json"], { env });
  expect(model.headers[0].authorization).toBe("Bearer sk-s3cr-key");
  expect(JSON.parse(model.results()[0]).env.PLAIN_NAME).toBe("[secret]");
  const exported = await foyer(home, ["export", run.json.chat, "--json"], { env });
  expect([run.stdout, exported.stdout, JSON.stringify(model.requests), everythingIn(home)].join()).not.toContain(
    "s3cr",
  );

  const otherHome = scratchHome();
  otherHome.setServers(servers);
  expect((await foyer(otherHome, ["servers"], { env })).code).toBe(1);
  expect((await foyer(home, ["secret", "remove", "box"], { env })).code).toBe(0);
  expect((await foyer(home, ["servers"], { env })).code).toBe(1);
});

test("with no keychain nothing is stored until a private file is chosen", async () => {
  const home = scratchHome();
  const options = { env: NO_KEYCHAIN, input: SECRET };
  const refused = await foyer(home, ["secret", "set", "box"], options);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no keychain.*environment variable.*--file/s),
  });
  expect(everythingIn(home)).not.toContain("s3cr");

  expect((await foyer(home, ["secret", "set", "box", "--file"], options)).code).toBe(0);
  expect(JSON.parse(home.read("secrets.json"))).toEqual({ box: SECRET });
  expect(statSync(join(home.path, "secrets.json")).mode & 0o777).toBe(0o600);
  expect((await foyer(home, ["secret", "set", "a b"], options)).stderr).toContain("only letters");
});
