import { join } from "node:path";
import { expect, test } from "vitest";
import { callByHand, oddServer, openHost, scratchHome } from "../support/host.ts";
import { stagedServer } from "../support/staged.ts";
import { unrulyServer } from "./unruly-server.ts";

test("a result with too many parts is refused by name, and the server goes on, as it does after floods", async () => {
  const home = scratchHome();
  home.setServers({ box: unrulyServer() });
  const host = openHost(home);
  const ending = async (wish) => {
    const { status, problem } = await callByHand(host, "box", "read", wish);
    return problem?.message ?? status;
  };
  expect(await ending({ result: "crumbs", bytes: 3_100_000 })).toMatch(
    /^The server's answer has more .* 1 million objects/,
  );
  expect(await ending({ result: "nested", bytes: 500_000 })).toMatch(/nests deeper than the limit of 100 levels/);
  for (const flood of ["stdout", "stderr", "progress", "tools"])
    expect(await ending({ flood, times: 2_000 })).toBe("succeeded");
  const brackets = { response: { result: '\\"[{,'.repeat(250_000) } };
  home.setServers({ odd: oddServer() });
  expect((await callByHand(openHost(home), "odd", "reply", brackets)).status).toBe("succeeded");
});

test("thousands of tools are all accepted at first sight, and all flagged when they change", async () => {
  const home = scratchHome();
  home.setServers({ box: unrulyServer({ tools: 4_500 }) });
  const host = openHost(home);
  await host.servers.connectAll();
  expect(host.trust.overview().changes).toEqual([]);
  await callByHand(host, "box", "read", { reword: true });
  await expect.poll(() => host.trust.overview().changes.length).toBe(4_500);
});

test("a server that hangs on its resources holds up no other's, and its own follow", async () => {
  const home = scratchHome();
  const quick = stagedServer(home.path, "quick", { tools: [], resources: { "quick://note": "" } });
  home.setServers({ slow: unrulyServer({ listsAfter: join(home.path, "go") }), quick: quick.entry });
  const { servers, events } = openHost(home);
  servers.startAll();
  await servers.connectAll();
  await expect
    .poll(() => servers.resources())
    .toMatchObject({
      resources: [{ uri: "quick://note" }],
      problems: [{ server: "slow", message: expect.stringContaining("not answered yet") }],
    });

  const announced = [];
  events.subscribe((event) => event.type === "library_changed" && announced.push(event.server));
  home.write("go", "");
  await expect.poll(() => announced).toContain("slow");
  await expect
    .poll(() => servers.resources())
    .toMatchObject({ resources: [{ uri: "unruly://note" }, { uri: "quick://note" }], problems: [] });
});
