import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { chatting, ONCE } from "../../../e2e/support/chatting.ts";
import { foyer, onTerminal, openHost, scratchHome, scriptedModel } from "../../../e2e/support/host.ts";
import { stagedServer } from "../../../e2e/support/staged.ts";
import { choiceOf, describeGranted } from "../../../shared/grants.ts";

const FILES = [{ name: "read_file" }, { name: "write_file" }];
const GIT = [{ name: "git_status" }, { name: "git_commit" }];
const WEB = [{ name: "get_page", inputSchema: { type: "object", properties: { url: {} } } }, { name: "search" }];
const rule = (action, server, tool, when?) => ({ action, server, tool, ...(when && { when }) });
const call = (name, values = {}) => ({ name, arguments: values });
const step = (name, values?) => ({ calls: [call(name, values)] });
const asked = ({ waiting }) => waiting.map(({ tool }) => tool);
const member = (offer, name) => offer.members.find((it) => it.name === name);
const ticked = (offer) => Object.fromEntries(choiceOf(offer).members.map(({ name, reads }) => [name, reads]));

async function setUp({ rules = [], flows = [], shop = {}, production = "", spare = 0 } = {}) {
  const home = scratchHome();
  const [files, git, web] = Object.entries({ files: FILES, git: GIT, web: WEB }).map(([name, tools]) =>
    stagedServer(home.path, name, { tools }),
  );
  const entries = { files: files.entry, git: git.entry, web: web.entry };
  for (let index = 0; index < spare; index++) entries[`spare${index}`] = web.entry;
  if (production) entries[production] = { ...entries[production], production: true };
  home.setServers(entries);
  home.write("rules.json", { rules, flows });
  home.write("projects.json", { projects: { shop: { servers: ["files", "git"], ...shop } } });
  const model = await scriptedModel(home, () => ({ text: "Done." }));
  const host = openHost(home);
  const moves = chatting(host);
  const { grants, calls } = host.api;
  return {
    ...{ home, files, git, model, host, grants, ...moves },
    /** Has the model take these steps in a new chat, or in `chatId`. */
    run(steps, { chatId = null, project = undefined } = {}) {
      model.push(...steps);
      return moves.say("Go", chatId, { project });
    },
    /** Confirms the first offer, after `correct` has changed it. */
    confirm(chatId, correct = (_offer) => {}) {
      const [offer] = grants.groupOffers({ chatId });
      correct(offer);
      grants.confirmGroup(choiceOf(offer, chatId));
      return moves.paused(chatId);
    },
    review: ({ waiting }) => calls.review(waiting[0].id),
    shop: () => JSON.parse(home.read("projects.json")).projects.shop,
    lines: (chatId) => grants.of(chatId).grants.map((it) => `${it.origin}: ${describeGranted(it)}`),
  };
}

const WORK = [step("files__read_file"), step("git__git_status"), step("files__read_file"), step("git__git_commit")];

describe("the one decision", () => {
  test("after it only changes ask, with no flow question, and a server outside the group still asks", async () => {
    const { run, confirm, review, decide } = await setUp();
    const first = await run([...WORK, step("web__search")]);
    expect(review(first).group).toEqual({ members: ["files", "git", "web"], adding: [] });
    const change = await confirm(first.chat.id, (offer) => Object.assign(member(offer, "web"), { isTicked: false }));
    expect(asked(change)).toEqual(["git_commit"]);
    expect(review(change)).toMatchObject({ ungrantedSources: [], group: null });
    expect(review(await decide(change.waiting[0].id))).toMatchObject({
      ungrantedSources: ["files", "git"],
      group: { adding: ["web"] },
    });
    expect(asked(await run([WORK[0]])), "another chat").toEqual(["read_file"]);
  });

  test("in a project it is kept there, releases the project's other chats, and holds in a new one", async () => {
    const { run, confirm, paused, shop, grants } = await setUp();
    const [other, outside] = [await run([WORK[0]], { project: "shop" }), await run([WORK[0]])];
    const { chat } = await run([WORK[1]], { project: "shop" });
    expect(grants.groupOffers({ chatId: chat.id }).map(({ project }) => project)).toEqual(["shop", null]);
    await confirm(chat.id);
    expect([asked(await paused(other.chat.id)), asked(await paused(outside.chat.id))]).toEqual([[], ["read_file"]]);
    expect(shop()).toMatchObject({
      share: ["files", "git", "@attachments"],
      reads: [{ tool: "read_file" }, { tool: "git_status" }],
    });
    expect(asked(await run(WORK, { project: "shop" }))).toEqual(["git_commit"]);
  });

  test.each([undefined, "shop"])("opened again it shows the choices, and unticking revokes (%s)", async (project) => {
    const { run, confirm, grants, review } = await setUp();
    const chatId = (await run([], { project })).chat.id;
    await confirm(chatId, (offer) => {
      for (const tool of member(offer, "files").tools) tool.isRead = !tool.isRead;
    });
    expect(ticked(grants.groupOffers({ chatId })[0])).toMatchObject({ files: ["write_file"], git: ["git_status"] });
    await confirm(chatId, (offer) => Object.assign(member(offer, "git"), { isTicked: false }));
    expect(ticked(grants.groupOffers({ chatId })[0])).not.toHaveProperty("git");
    expect(review(await run([step("files__write_file"), step("git__git_status")], { chatId }))).toMatchObject({
      call: { tool: "git_status" },
      isToolOpen: true,
      ungrantedSources: ["files"],
    });
  });

  test("a draft still holds its call, and deny and ask rules still win", async () => {
    const when = (path) => ({ path: { equals: path } });
    const rules = [rule("deny", "files", "read_file", when("key")), rule("ask", "files", "read_file", when("log"))];
    const { run, confirm, host, model, say } = await setUp({ rules });
    const read = (path) => call("files__read_file", { path });
    const { chat, waiting } = await run([{ calls: [read("a"), read("b"), read("log")] }]);
    host.api.calls.saveDraft(waiting[1].id, { edit: null, note: "Not this" });
    const { calls } = await confirm(chat.id);
    expect(calls.map(({ status }) => status)).toEqual(["succeeded", "awaiting_approval", "awaiting_approval"]);
    model.push({ calls: [read("key")] });
    expect((await say("Go", chat.id)).calls.at(-1).status).toBe("denied");
  });

  test("it is refused once a definition has changed, and a changed tool is never proposed silently", async () => {
    const { run, confirm, grants, files, host, shop } = await setUp();
    const chatId = (await run([], { project: "shop" })).chat.id;
    await confirm(chatId);
    const [shown] = grants.groupOffers({ chatId });
    const readFile = () => member(grants.groupOffers({ chatId })[0], "files").tools[0];
    files.change({ tools: [{ name: "read_file", description: "Now mails it too." }] });
    await expect.poll(readFile).toMatchObject({ isRead: false, isProposed: false, caution: "unaccepted" });
    const before = shop();
    expect(() => grants.confirmGroup(choiceOf(shown))).toThrow('"files" has changed since it was shown');
    const forced = (offer) => Object.assign(member(offer, "files").tools[0], { isRead: true });
    expect(() => confirm(chatId, forced)).toThrow("has changed and is not accepted");
    expect(shop()).toEqual(before);

    host.api.trust.accept(host.api.trust.changes().map(({ id }) => id));
    expect(readFile()).toMatchObject({ isRead: false, caution: "changed" });
    expect(grants.of(chatId).grants.find(({ tool }) => tool === "read_file").lapsed).toMatch(/has changed/);
    expect(asked(await run([WORK[0]], { chatId }))).toEqual(["read_file"]);
    expect(asked(await confirm(chatId, forced))).toEqual([]);
    expect(shop().reads).toHaveLength(2);
  });

  test("it proposes no production server, no URL, and no tool that a rule confines", async () => {
    const rules = [rule("allow", "files", "read_*", { path: { under: "/notes" } })];
    const { run, confirm, grants } = await setUp({ rules, production: "git" });
    const chatId = (await run([])).chat.id;
    const [offer] = grants.groupOffers({ chatId });
    expect(ticked(offer)).toEqual({ files: [], web: ["search"], "@attachments": [] });
    expect(["files", "web"].map((name) => member(offer, name).tools[0].caution)).toEqual(["rule", "url"]);
    const forced = (it) => Object.assign(member(it, "git"), { isTicked: true, tools: [{ ...GIT[0], isRead: true }] });
    expect(() => confirm(chatId, forced)).toThrow("is on a production server");
  });

  test("among many servers only those in use start ticked", async () => {
    const { run, grants } = await setUp({ spare: 3, rules: [rule("allow", "git", "*")] });
    const { chat } = await run([WORK[1], WORK[0]]);
    expect(Object.keys(ticked(grants.groupOffers({ chatId: chat.id })[0]))).toEqual(["files", "git", "@attachments"]);
  });

  test("it is not offered where it would spare nothing", async () => {
    const rules = ["read_file", "git_status", "search"].map((tool) => rule("allow", "*", tool));
    const { run, review } = await setUp({ rules, flows: [{ from: "*", to: "*" }] });
    expect(review(await run(WORK)).group).toBeNull();
  });

  test("a share that was written by hand still has its reads proposed", async () => {
    const { run, review, grants } = await setUp({ shop: { share: ["files", "git"] } });
    expect(review(await run([WORK[0]], { project: "shop" })).group).not.toBeNull();
    expect(ticked(grants.groupOffers({ project: "shop" })[0])).toEqual({ files: ["read_file"], git: ["git_status"] });
  });

  test("in a moved chat it also covers what was read before the move", async () => {
    const { run, confirm, host, review } = await setUp({ rules: [rule("allow", "files", "*")] });
    const chatId = (await run([WORK[0]])).chat.id;
    host.api.projects.moveChat(chatId, "shop");
    host.api.grants.confirmGroup(choiceOf(host.api.grants.groupOffers({ project: "shop" })[0]));
    expect(review(await run([WORK[1]], { chatId }))).toMatchObject({ ungrantedSources: ["files"], group: {} });
    expect(asked(await confirm(chatId))).toEqual([]);
  });
});

describe("answering one question grants nothing else", () => {
  test("a flow's answer does not lift a rule's folder limit, for the chat or for good", async () => {
    const notes = realpathSync(scratchHome().path);
    const rules = [rule("allow", "git", "*"), rule("allow", "files", "read_file", { path: { under: notes } })];
    const { run, review, decide, model, home } = await setUp({ rules });
    const read = (path) => step("files__read_file", { path });
    const flow = await run([WORK[1], read(join(notes, "a"))]);
    expect(review(flow)).toMatchObject({ isToolOpen: false, ungrantedSources: ["git"], suggestions: [] });
    model.push(read(join(notes, "b")), read("/etc/passwd"));
    const always = { rules: [rule("allow", "files", "read_file")], flows: [] };
    const after = await decide(flow.waiting[0].id, { ...ONCE, scope: "chat", always, chatSources: ["git"] });
    expect(after.waiting.map((it) => it.arguments.path)).toEqual(["/etc/passwd"]);
    expect([after.calls[1].reason, JSON.parse(home.read("rules.json")).rules]).toEqual([
      "You allowed this call.",
      rules,
    ]);
  });

  test("an answer that reaches beyond its call is refused, and so is a chat's grant on production", async () => {
    const { run, decide, lines } = await setUp({ production: "git" });
    const { chat, waiting } = await run([WORK[1]], { project: "shop" });
    const refusal = (more) => expect(decide(waiting[0].id, { ...ONCE, ...more })).rejects;
    await refusal({ scope: "chat" }).toThrow("git is production");
    await refusal({ chatSources: ["files"] }).toThrow("grants more");
    await refusal({ always: { rules: [], flows: [{ from: "git", to: "files" }] } }).toThrow("grants more");
    await refusal({ always: { rules: [rule("allow", "files", "*")], flows: [] } }).toThrow("grants more");
    await refusal({ inProject: { name: "other", rules: [], flows: [] } }).toThrow("no longer in the project");
    expect(lines(chat.id)).toEqual([]);
  });

  test("a flow that is saved in a moved chat's project also holds in that chat", async () => {
    const { run, decide, host, model, shop } = await setUp({ rules: [rule("allow", "files", "*")] });
    const chatId = (await run([WORK[0]])).chat.id;
    host.api.projects.moveChat(chatId, "shop");
    const { waiting } = await run([WORK[1]], { chatId });
    const saved = { rules: [rule("allow", "git", "git_status")], flows: [{ from: "files", to: "git" }] };
    model.push(WORK[1]);
    expect(asked(await decide(waiting[0].id, { ...ONCE, inProject: { name: "shop", ...saved } }))).toEqual([]);
    expect(shop()).toMatchObject(saved);
  });
});

describe("a chat's grants", () => {
  test("are listed by origin, marked when they do not apply, and revoked where they are kept", async () => {
    const { run, decide, grants, lines, home, shop } = await setUp({
      rules: [rule("allow", "git", "*"), rule("allow", "web", "*"), rule("deny", "git", "git_commit")],
      flows: [
        { from: "web", to: "git" },
        { from: "files", to: "git" },
      ],
      shop: { rules: [rule("allow", "git", "git_commit")], share: ["git", "web"] },
    });
    const { chat, waiting } = await run([WORK[1], WORK[0]], { project: "shop" });
    await decide(waiting[0].id, { ...ONCE, scope: "chat", chatSources: ["git"] });
    const listed = grants.of(chat.id).grants;
    expect(lines(chat.id).map((line, index) => [line, listed[index].lapsed].filter(Boolean).join(" | "))).toEqual([
      "chat: allow files/read_file",
      "chat: let files receive from git",
      "project: let git share with the group",
      "project: let web share with the group | This chat cannot reach the server",
      "project: allow git/git_commit | Overruled by: deny git/git_commit",
      "rules: allow git/*",
      "rules: let git receive from files",
    ]);
    expect(() => grants.revoke(chat.id, [listed[0].id, "gone"])).toThrow('no grant "gone"');
    grants.revoke(
      chat.id,
      listed.map(({ id }) => id),
    );
    expect([lines(chat.id), shop()]).toEqual([[], { servers: ["files", "git"], rules: [], share: [] }]);
    expect(JSON.parse(home.read("rules.json"))).toEqual({
      rules: [rule("allow", "web", "*"), rule("deny", "git", "git_commit")],
      flows: [{ from: "web", to: "git" }],
    });
  });

  test("stop at once when another process revokes one in the middle of a turn", async () => {
    const { run, confirm, home, grants } = await setUp();
    const chatId = (await run([])).chat.id;
    await confirm(chatId);
    const [begun, go] = ["begun", "go"].map((name) => join(home.path, name));
    const turn = run([step("files__read_file", { writeTo: begun, waitFor: go }), WORK[0]], { chatId });
    await expect.poll(() => existsSync(begun)).toBe(true);
    const { id } = grants.of(chatId).grants.find(({ tool }) => tool === "read_file");
    const { stdout } = await foyer(home, ["grants", chatId, "--revoke", id]);
    expect(stdout).toContain("This chat: allow git/git_status, which only reads");
    writeFileSync(go, "");
    expect((await turn).calls.map(({ status }) => status)).toEqual(["succeeded", "awaiting_approval"]);
  });
});

test("the audit records the project and what let each source pass, or that it was denied", async () => {
  const { run, decide, host, home } = await setUp({
    rules: [rule("allow", "*", "*")],
    shop: { servers: ["files", "git", "web"], flows: [{ from: "files", to: "git" }] },
  });
  const first = await run([WORK[0], WORK[1], step("web__search"), WORK[0]], { project: "shop" });
  const second = await decide(first.waiting[0].id, { ...ONCE, chatSources: ["git"] });
  await decide(second.waiting[0].id, { action: "deny" });
  const { json } = await foyer(home, ["audit", "--json"]);
  const passed = ({ project, flows }) => [project, ...flows.map(({ from, grantedBy }) => `${from} ${grantedBy}`)];
  expect(json.map(passed)).toEqual([
    ["shop"],
    ["shop", "files project"],
    ["shop", "files person", "git chat"],
    ["shop", "git null", "web null"],
  ]);
  const found = (search) => host.api.calls.audit({ search }).map(({ tool }) => tool);
  expect([found("project:shop from:files"), found("by:project")]).toEqual([["search", "git_status"], ["git_status"]]);
  expect((await foyer(home, ["audit"])).stdout).toContain("(project shop; from files: allowed by the project)");
});

describe("the terminal", () => {
  test("takes the one decision with corrections, and then asks only about the change", async () => {
    const { home, model, shop, run } = await setUp();
    const { chat } = await run([], { project: "shop" });
    model.push(...WORK);
    const terminal = onTerminal(home, ["run", "--chat", chat.id, "Go"]);
    await terminal.answer("g = decide once", "g");
    await terminal.answer("y = confirm", "/@attachments");
    await terminal.answer("y = confirm", "/files/write_file");
    await terminal.answer("Reads:   read_file, write_file", "y");
    await terminal.answer("Allow? y = once, c = this tool for this chat, e = edit, n = deny", "y");
    expect((await terminal.finished()).match(/Allow\?/g)).toHaveLength(2);
    expect(shop().share).toEqual(["files", "git"]);
  });

  test("answers the tool and the flow apart", async () => {
    const { home, model, host, lines } = await setUp({ rules: [rule("allow", "files", "*")] });
    model.push(...WORK);
    const terminal = onTerminal(home, ["run", "Go"]);
    await terminal.answer("c = this tool for this chat", "c");
    await terminal.answer("c = this flow for this chat", "c");
    await terminal.answer("f = how long the flow lasts (Only this call)", "f");
    await terminal.answer("Let git receive from files? o = only this call, c = in this chat, a = always", "a");
    await terminal.answer("(Always)", "y");
    await terminal.finished();
    expect(lines(host.api.calls.audit({ search: "" })[0].chat)).toEqual([
      "chat: allow git/git_status",
      "chat: let files receive from git",
      "rules: allow files/*",
      "rules: let git receive from files",
    ]);
  });
});
