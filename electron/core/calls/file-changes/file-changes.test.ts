import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chatting } from "../../../../e2e/support/chatting.ts";
import { callByHand, foyer, openHost, scratchHome, scriptedModel, spawnFoyer } from "../../../../e2e/support/host.ts";
import { textOf } from "../../../../e2e/support/scripted-model.ts";
import { filesystemEntry, nodeEntry } from "../../../../e2e/support/servers.ts";
import { fromRoot } from "../../../../scripts/paths.js";

const write = (path, content) => ({ name: "files__write_file", arguments: { path, content } });
const move = (source, destination) => ({ name: "files__move_file", arguments: { source, destination } });
/** Runs methods of node:fs in a server, and then ends the call as told. */
const disk = (named, steps, end = "answer") => ({
  name: "disk__change",
  arguments: { ...named, steps: JSON.stringify(steps), end },
});

/** Each of the model's turns is a list of steps, and each step a list of calls. */
async function setUp(files, ...turns) {
  const [home, folder] = [scratchHome(), fs.realpathSync(scratchHome().path)];
  const at = (name) => join(folder, name);
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(at(name), content as string);
  home.setServers({
    files: filesystemEntry(folder),
    disk: { ...nodeEntry(fromRoot("e2e/fixtures/disk.ts")), cwd: folder },
  });
  const steps = turns.flatMap((turn) => [...turn, []]);
  const model = await scriptedModel(home, (_, index) => {
    const calls = typeof steps[index] === "function" ? steps[index]() : steps[index];
    return calls?.length ? { calls } : { text: "Done." };
  });
  const host = openHost(home, { allowed: ["*"] });
  const changes = async (id) => (await host.api.files.list(id)).flatMap(({ files }) => files);
  return {
    home,
    host,
    model,
    folder,
    at,
    changes,
    say: async (chatId = null) => (await chatting(host).say("Go", chatId)).chat.id,
    read: (name) => (fs.existsSync(at(name)) ? fs.readFileSync(at(name), "utf8") : null),
    listed: async (id) => (await changes(id)).map(({ kind, path }) => `${kind} ${path.replace(`${folder}/`, "")}`),
    revertAll: async (id) => host.api.files.revert((await changes(id)).map(({ id }) => id)),
    copies: () => (fs.existsSync(join(home.path, "copies")) ? fs.readdirSync(join(home.path, "copies")) : []),
  };
}
const statuses = (outcomes) => outcomes.map(({ status }) => status);

test("created, changed and moved files are put back, once, and the audit trail says so", async () => {
  const calls = [
    write("new.txt", "new"),
    write("run.sh", "after"),
    move("a.txt", "b.txt"),
    write("same.txt", "same"),
    move("dir", "moved"),
  ];
  const it = await setUp({ "run.sh": "before", "a.txt": "a", "same.txt": "same" }, [calls]);
  fs.chmodSync(it.at("run.sh"), 0o750);
  fs.mkdirSync(it.at("dir"));
  const chat = await it.say();
  expect((await it.listed(chat)).sort()).toEqual(["changed run.sh", "created new.txt", "moved b.txt", "moved moved"]);

  expect(new Set(statuses(await it.revertAll(chat)))).toEqual(new Set(["reverted"]));
  expect(fs.readdirSync(it.folder).sort()).toEqual(["a.txt", "dir", "run.sh", "same.txt"]);
  expect([it.read("run.sh"), fs.statSync(it.at("run.sh")).mode & 0o777]).toEqual(["before", 0o750]);

  fs.writeFileSync(it.at("run.sh"), "after");
  expect(new Set(statuses(await it.revertAll(chat)))).toEqual(new Set(["already_reverted"]));
  expect(it.read("run.sh")).toBe("after");
  expect(it.host.api.calls.audit({ search: "revert_file run.sh" })).toMatchObject([
    { chat, server: "@foyer", madeBy: "person", status: "succeeded", arguments: { path: it.at("run.sh") } },
  ]);
});

test("a failed call's deleted, binary, linked and huge files are told apart, and a pipe is never opened", async () => {
  const steps = [
    ["rmSync", "gone"],
    ["writeFileSync", "image", "\0\0\0"],
    ["writeFileSync", "link", "through"],
    ["rmSync", "link"],
    ["appendFileSync", "huge", "more"],
    ["chmodSync", "mode", 0o600],
  ];
  const paths = ["gone", "image", "link", "huge", "mode", "pipe"];
  const it = await setUp({ gone: "here", image: "\0\0", target: "old", huge: "", mode: "" }, [
    [disk({ paths }, steps, "fail")],
  ]);
  fs.symlinkSync("target", it.at("link"));
  fs.truncateSync(it.at("huge"), 11e6);
  fs.chmodSync(it.at("mode"), 0o644);
  execFileSync("mkfifo", [it.at("pipe")]);
  const chat = await it.say();
  expect(await it.listed(chat)).toEqual([
    "deleted gone",
    "changed image",
    "deleted link",
    "changed target",
    "changed huge",
    "changed mode",
  ]);
  const [, image, , , , mode] = await Promise.all((await it.changes(chat)).map(({ id }) => it.host.api.files.diff(id)));
  expect(image).toEqual({ texts: null, notes: ["It is not text, and went from 2 B to 3 B."] });
  expect(mode.notes).toContain("Its mode went from 644 to 600.");

  const refused = (await it.revertAll(chat)).filter(({ status }) => status === "refused");
  expect(refused).toMatchObject([{ path: it.at("huge"), reason: expect.stringContaining("too large to keep") }]);
  expect([it.read("gone"), it.read("image"), it.read("link"), fs.readlinkSync(it.at("link"))]).toEqual([
    "here",
    "\0\0",
    "old",
    "target",
  ]);
});

test("calls on one file make one change, in a row or side by side, unless the person edits it between them", async () => {
  const byHand = () => {
    fs.writeFileSync(it.at("b"), "mine");
    return [write("b", "last")];
  };
  const it = await setUp({ a: "0", b: "0", c: "0" }, [
    [write("a", "1"), write("a", "2"), write("b", "1"), write("c", "1")],
    [write("a", "3"), write("c", "0")],
    byHand,
  ]);
  const chat = await it.say();
  expect(await it.listed(chat)).toEqual(["changed a", "changed b", "changed b"]);
  expect((await it.host.api.files.diff((await it.changes(chat))[0].id)).texts).toEqual({ before: "0", after: "3" });
  expect(it.copies()).toHaveLength(6);
  expect(statuses(await it.revertAll(chat))).toEqual(["reverted", "refused", "reverted"]);
  expect([it.read("a"), it.read("b")]).toEqual(["0", "mine"]);
});

test("calls keep their order while one's file is copied, and a view's changes count with its turn", async () => {
  const append = (named, text) => disk(named, [["appendFileSync", "a", text]]);
  const it = await setUp({ a: "0" }, [[append({ path: "a" }, "1"), append({}, "2")]]);
  const chat = await it.say();
  expect(it.read("a")).toBe("012");
  const [{ id }] = it.host.store.calls.ofChat(chat);
  const values = JSON.stringify(disk({ path: "b" }, [["writeFileSync", "b", "new"]]).arguments);
  await (await it.host.handCalls.startForApp(id, "change", values)).result;
  expect(await it.host.api.files.list(chat)).toMatchObject([{ files: [{ kind: "changed" }, { kind: "created" }] }]);
});

test("a revert does not follow a folder that has become a link", async () => {
  const it = await setUp({}, [[disk({ path: "dir/a" }, [["rmSync", "dir/a"]])]]);
  for (const name of ["dir", "other"]) fs.mkdirSync(it.at(name));
  fs.writeFileSync(it.at("dir/a"), "a");
  const chat = await it.say();
  fs.rmdirSync(it.at("dir"));
  fs.symlinkSync("other", it.at("dir"));
  expect(await it.revertAll(chat)).toMatchObject([
    { status: "refused", reason: expect.stringContaining("replaced by a link") },
  ]);
  expect(it.read("other/a")).toBe(null);
});

test("what could not be noted is shown, and the call goes ahead", async () => {
  const paths = ["a", ...Array.from({ length: 500 }, (_, n) => `f${n}`)];
  const it = await setUp({ a: "0" }, [[disk({ paths }, [["writeFileSync", "a", "10"]])]]);
  it.home.write("copies", "A file where the folder should be");
  const chat = await it.say();
  expect(it.read("a")).toBe("10");
  expect(await it.changes(chat)).toMatchObject([
    { kind: "changed", problem: expect.stringContaining("could not keep a copy") },
    { kind: "unknown", path: it.at("f499"), problem: expect.stringContaining("more than 500 paths") },
  ]);
});

test("a rule that is added while the files are noted still stops the call", async () => {
  const it = await setUp({ a: "0" }, [[write("a", "1")]]);
  const { copies } = it.host.store.fileChanges;
  const add = copies.add.bind(copies);
  copies.add = (...copy) => {
    it.home.write("rules.json", { rules: [{ server: "files", tool: "write_file", action: "deny" }] });
    return add(...copy);
  };
  const chat = await it.say();
  expect([it.read("a"), await it.changes(chat), it.copies()]).toEqual(["0", [], []]);
});

test("the model is told once on each branch, after all that it was sent before, and never gets a copy", async () => {
  const it = await setUp({ a: "the earlier words" }, [[write("a", "1")]]);
  const { api, store } = it.host;
  const notes = () =>
    it.model.requests.at(-1).messages.filter((message) => textOf(message).includes("the user reverted"));
  const chat = await it.say();
  const earlier = it.model.requests.at(-1).messages;
  await it.revertAll(chat);
  await it.say(chat);
  expect(it.model.requests.at(-1).messages.slice(0, earlier.length)).toEqual(earlier);
  expect(notes().map(textOf)).toEqual([expect.stringContaining(it.at("a"))]);
  await it.say(chat);
  expect(notes()).toHaveLength(1);
  expect(JSON.stringify(store.messages.typed(chat))).not.toContain(it.at("a"));

  const [first, second] = store.messages.branch(chat).filter(({ role }) => role === "user");
  await api.chats.edit({ chatId: chat, messageId: second.id, text: "Again" });
  await api.chats.paused(chat);
  expect(notes()).toHaveLength(1);
  await api.chats.edit({ chatId: chat, messageId: first.id, text: "Anew" });
  await api.chats.paused(chat);
  expect([notes(), await api.files.list(chat)]).toMatchObject([[], [{ isOnOtherBranch: true }]]);

  const exported = [...(await api.chats.export(chat, "json"))].join("");
  expect(exported + JSON.stringify(it.model.requests)).not.toMatch(/earlier words|@foyer/);
  it.home.write("chat.json", exported);
  expect(await api.files.list((await api.chats.import(join(it.home.path, "chat.json"))).id)).toEqual([]);

  await api.chats.delete(chat);
  await it.host.close();
  expect(it.copies()).toEqual([]);
});

test("nothing is reverted while the turn runs, and a stopped call's late write is caught", async () => {
  const it = await setUp({ a: "0", b: "0" }, [
    [disk({ path: "a" }, [["writeFileSync", "a", "1"]])],
    [disk({ path: "b" }, [["mkdirSync", "begun"]], "never")],
  ]);
  const { id } = await it.host.api.chats.send({ chatId: null, text: "Go", attachments: [] });
  await expect.poll(() => fs.existsSync(it.at("begun"))).toBe(true);
  await expect(it.revertAll(id)).rejects.toThrow("still running");
  await it.host.api.chats.stop(id);
  fs.writeFileSync(it.at("b"), "late");
  await it.host.close();
  const [{ files }] = await openHost(it.home).api.files.list(id);
  expect(files).toMatchObject([{ path: it.at("a") }, { path: it.at("b"), comparedLateAt: null }]);
});

test("after a crash the file is compared late, says so, and two commands revert it once", async () => {
  const it = await setUp({ a: "old\n" }, [[disk({ path: "a" }, [["writeFileSync", "a", "new\n"]], "never")]]);
  const { child, finished } = spawnFoyer(it.home, ["run", "Go", "--allow", "*"]);
  await expect.poll(() => it.read("a")).toBe("new\n");
  child.kill("SIGKILL");
  await finished;
  const [{ id }] = it.host.api.chats.all();
  expect((await foyer(it.home, ["changes", id, "--diff", "--json"])).json).toMatchObject([
    { kind: "changed", comparedLateAt: expect.any(Number), diff: expect.stringContaining("-old\n+new") },
  ]);
  const both = await Promise.all([1, 2].map(() => foyer(it.home, ["revert", id, "--json"])));
  expect(both.flatMap(({ json }) => statuses(json)).sort()).toEqual(["already_reverted", "reverted"]);
  expect(it.read("a")).toBe("old\n");
});

test("nothing is noted for a server that is reached through a bridge", async () => {
  const it = await setUp({ "a.txt": "a" });
  it.home.setServers({ far: nodeEntry(fromRoot("e2e/fixtures/disk.ts"), ["mcp-remote"]) });
  const { arguments: values } = disk({ path: it.at("a.txt") }, [["writeFileSync", it.at("a.txt"), "b"]]);
  const call = await callByHand(openHost(it.home), "far", "change", values);
  expect([it.read("a.txt"), await it.listed(call.id)]).toEqual(["b", []]);
});

test("reverting Foyer's own files widens nothing, and its database is never opened", async () => {
  const it = await setUp({});
  const { host, home } = it;
  const [rules, servers, database] = ["rules.json", "servers.json", "foyer.db-wal"].map((name) =>
    join(home.path, name),
  );
  const entries = JSON.parse(home.read("servers.json")).mcpServers;
  host.config.editRules({ add: { rules: [{ server: "files", tool: "*", action: "allow" }], flows: [] } });
  const narrowed = [
    ["writeFileSync", rules, '{"rules": []}'],
    ["writeFileSync", servers, JSON.stringify({ mcpServers: { disk: entries.disk } })],
  ];
  const call = await callByHand(
    host,
    "disk",
    "change",
    disk({ paths: [rules, servers, database] }, narrowed).arguments,
  );
  expect(statuses(await it.revertAll(call.id))).toEqual(["reverted", "reverted"]);
  expect(host.config.changes().map(({ kind }) => kind)).toEqual(["server", "rules"]);
  expect(host.files.rules.value.rules).toEqual([]);
});
