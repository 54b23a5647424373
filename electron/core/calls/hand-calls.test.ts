import { expect, test } from "vitest";
import { callByHand, openHost, scratchHome } from "../../../e2e/support/host.ts";
import { fixtureEntry, stdioFixture } from "../../../e2e/support/servers.ts";

test("a new rule releases the waiting call of a view that is in no chat", async () => {
  const home = scratchHome();
  home.setServers({ own: fixtureEntry("views") });
  const host = openHost(home);
  const origin = await callByHand(host, "own", "counter");
  const { call, result } = await host.handCalls.startForApp(origin.id, "counter", '{"start": 5}');
  expect(call).toMatchObject({ chatId: null, status: "awaiting_approval" });

  host.config.editRules({ add: { rules: [{ action: "allow", server: "own", tool: "counter" }], flows: [] } });
  host.decisions.releaseWaiting();
  expect(await result).toMatchObject({ structuredContent: { count: 5 } });
  expect(host.store.calls.get(call.id)).toMatchObject({ status: "succeeded", decidedBy: "rule" });
});

test("a misspelt tool is refused with the nearest name", async () => {
  const home = scratchHome();
  home.setServers({ box: stdioFixture("modern") });
  await expect(callByHand(openHost(home), "box", "writ_note")).rejects.toThrow(
    'The server "box" has no tool named "writ_note". Did you mean "write_note"?',
  );
});
