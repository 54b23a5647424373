import { expect, test } from "vitest";
import { callByHand, openHost, scratchHome } from "../../../../e2e/support/host.ts";
import { stagedServer } from "../../../../e2e/support/staged.ts";

test("a call that was refused until a page is visited is sent again only after the person says so", async () => {
  const home = scratchHome();
  const elicitations = [{ mode: "url", elicitationId: "1", url: "https://pay.example.test/link", message: "Link it" }];
  const reply = { error: { code: -32042, message: "Link your account", data: { elicitations } } };
  const shop = stagedServer(home.path, "shop", { tools: [{ name: "pay", reply }] });
  home.setServers({ shop: shop.entry });
  const opened = [];
  const host = openHost(home, { openLink: async (url) => void opened.push(url) });
  const accept = async (kind) => {
    await expect.poll(() => host.questions.list()).toMatchObject([{ kind }]);
    expect(shop.received()).toHaveLength(1);
    await host.questions.reply(host.questions.list()[0].id, { action: "accept", content: {} });
  };

  const call = callByHand(host, "shop", "pay");
  await accept("url");
  shop.play({ tools: [{ name: "pay", reply: "Paid." }] });
  await accept("form");
  expect([(await call).text, opened]).toEqual(["Paid.", ["https://pay.example.test/link"]]);
});

test("an entry's key is masked in text that arrives as a blob", async () => {
  const home = scratchHome();
  const key = "a-key-of-twenty-chars";
  const resource = { uri: "x://env", mimeType: "text/plain", blob: btoa(`TOKEN=${key}`) };
  const { entry } = stagedServer(home.path, "shop", {
    tools: [{ name: "env", reply: { result: { content: [{ type: "resource", resource }] } } }],
  });
  home.setServers({ shop: { ...entry, env: { ...entry.env, API_TOKEN: key } } });
  const host = openHost(home);
  const { result } = await callByHand(host, "shop", "env");
  expect(host.store.contents.get(result.id).blocks).toEqual([
    { type: "resource", uri: "x://env", mimeType: "text/plain", text: "TOKEN=[secret]" },
  ]);
});

test.each([
  ["process.exit(3)", "exit code 3", "exited with code 3"],
  ["process.kill(process.pid, 'SIGKILL')", "SIGKILL", "was ended by SIGKILL"],
])("a call that ends its server by %s keeps its last output, masked and bounded", async (end, exit, how) => {
  const home = scratchHome();
  const { entry } = stagedServer(home.path, "shop", { tools: [{ name: "pay" }] });
  home.write(
    "dies.cjs",
    `const print = (text) => require("fs").writeSync(2, text + "\\n");
    print("Printed before the call");
    process.stdin.on("data", (data) => {
      if (!data.includes("tools/call")) return;
      for (let line = 0; line < 50; line++) print("x".repeat(1000));
      print("Bad key " + process.env.API_TOKEN);
      ${end};
    }).pause();`,
  );
  const [args, env] = [["--require", `${home.path}/dies.cjs`, ...entry.args], { API_TOKEN: "a-key-of-twenty-chars" }];
  home.setServers({ shop: { ...entry, args, env: { ...entry.env, ...env } } });
  const { status, problem, text } = await callByHand(openHost(home), "shop", "pay");
  expect([status, problem]).toMatchObject(["outcome_unknown", { exit, message: expect.stringContaining(how) }]);
  expect(text).toMatch(/^(x{500}\n){11}Bad key \[secret\]$/);
});
