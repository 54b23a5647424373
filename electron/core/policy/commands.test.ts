import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import which from "which";
import { scratchHome } from "../../../e2e/support/host.ts";
import { doubtAbout } from "../../../shared/rule-doubts.ts";
import { fitOf } from "./conditions.ts";
import { asLine, commandsInLine } from "./shell.ts";
import { allowsMore } from "./widening.ts";

const locate = () => [];
const rule = (action, command, name = "command") => ({ action, server: "s", tool: "t", when: { [name]: { command } } });
const fitTo = (rule, values) => fitOf({ server: "s", tool: "t", arguments: values }, locate)(rule);
const allows = (command, entries = ["git status", "npm test", "tail"]) =>
  fitTo(rule("allow", entries), { command }) === "yes";
const denyFit = (entries, command) => fitTo(rule("deny", entries), { command });

test.each([
  "git status",
  "  git\tstatus --short \n",
  "git status && npm test -- --grep 'a; b' | tail -n 20",
  "git status; npm test || git status & npm test\ngit status;",
  `"git" st'at'u\\s`,
  "git \\\n status",
  "git status # and then; rm -rf x",
  'npm test -- "a && b" \\; \'$(rm x)\' "\\$HOME" "end$" end$ A=1',
  "git status src/*.ts a?.[ch] {a,b}.ts ~/x HEAD@{1} 'naïve 文'",
  ["git", "status", "--short"],
  ["npm", "test", "-t", "it's two words", "|", "tail", "-n", 5],
  ["git status", "npm test"],
])("%j is allowed", (command) => {
  expect(allows(command)).toBe(true);
});

test.each([
  "",
  "# git status",
  "git",
  "git statuses",
  "git status-x",
  "Git status",
  "./git status",
  '"git status"',
  "git\u00a0status",
  "git status\u2003--short",
  "git stat?s",
  "git statu{s,x}",
  "git -c core.pager=x status",
  "time git status",
  "! git status",
  ...["&&", "||", ";", "|", "&", "\n", "# c\n"].map((operator) => `git status ${operator} rm x`),
  "git status a#b; rm x",
  "git status \\\\\nrm x",
  ["git", "status", ";", "rm"],
  ["git status", "rm x"],
  ["git", "", "status"],
  [],
  null,
])("%j is not allowed, though it can be judged", (command) => {
  expect(allows(command)).toBe(false);
  expect(denyFit(["other"], command)).toBe("no");
});

test.each([
  ...["$(rm x)", "`rm x`", '"$(rm x)"', '"`rm x`"', "$X", '"${X}"', "$((1))", "$[1]", "<(rm x)", "$\\\n(rm x)"],
  ...["> f", ">> f", "2>&1", "&> f", "< f", "<<< a", "<<E\na\nE", "|& tail"],
  ...["$'\\';rm x;#'", '$"a"', "$=X", "*(e:'rm x':)", "=(rm x)", "a=(rm x)", "{Z..a}", "{a,$(rm x)}", "[$(rm x)]"],
  ...["'open", '"open', "&&", "|", ";;", ")", "\rrm x", "\0", "\x1b[A", "x".repeat(20_000)],
])("git status %j is unusable", (rest) => {
  expect([allows(`git status ${rest}`), denyFit(["other"], `git status ${rest}`)]).toEqual([false, "doubtful"]);
});

test.each([
  "X=1 git status",
  "X=1; git status",
  "> f git status",
  "(git status)",
  "{ git status; }",
  "git() { git status; }; git status",
  "for x in a; do git status; done",
  "while git status; do git status; done",
  "if git status; then git status; fi",
  "[[ a ]] && git status",
  "coproc git status",
  `${"(".repeat(9_000)}git status${")".repeat(9_000)}`,
  `git status ${'"$('.repeat(6_000)}`,
  ["git", "status", ">", "f"],
  ["git", "status", "; rm x"],
  ["git", "status", "$(rm x)"],
  ["X=1", "git", "status"],
  ["git", "status", "|"],
  ["git", true],
  { line: "git status" },
])("line %# is unusable", (command) => {
  expect([allows(command), denyFit(["other"], command)]).toEqual([false, "doubtful"]);
});

test("a list of lines is never read as one command's words", () => {
  const lines = rule("allow", ["ls"], "commands");
  const steps = rule("allow", ["ls"], "steps.command");
  expect(
    [
      ["ls", "ls -l"],
      ["ls", "reboot"],
    ].map((commands) => fitTo(lines, { commands })),
  ).toEqual(["yes", "no"]);
  expect(fitTo(steps, { steps: [{ command: "ls" }, { command: "reboot" }] })).toBe("no");
  expect(fitTo(rule("deny", ["git push"], "params"), { params: ["git", "push"] })).toBe("nearly");
});

test("an entry is read as the shell reads a line", () => {
  expect(allows("grep a\\ b f", ["grep 'a b'"])).toBe(true);
  expect(["~/bin/x 1", "'~/bin/x' 1"].map((line) => allows(line, ["~/bin/x"]))).toEqual([true, false]);
  expect(allows("npm run a", ["npm run *"])).toBe(false);
  for (const entry of ["ls && pwd", "ls > f", "# ls", "A=1 ls", "ls 'a"]) {
    expect(allows("ls", [entry])).toBe(false);
    expect(doubtAbout({ command: [entry] })).toBeDefined();
  }
  expect(doubtAbout({ command: ["git status", "grep 'a|b*'", "make A=1"] })).toBeUndefined();
});

test.each([
  [["rm"], "rm -rf x", "yes"],
  [["rm"], "\\r'm' a; rm b", "yes"],
  ...[
    ...["ls && rm x", "/bin/rm x", "sudo -u root rm x", "env X=1 rm x", "RM x", "rm.exe x", "rm\u00a0x", "time rm x"],
    ...["ls | xargs rm", "find . -exec rm {} +", "sh -c 'rm x'", "bash -c '$(echo r)m x'", "cat f | sh", "eval x"],
    ...["/bin/r? x", "r{m,} x", "sudo /bin/[r]m x", "ssh host 'ls;rm x'", ["sudo", "rm", "x"], ["", "rm"]],
  ].map((line) => [["rm"], line, "nearly"]),
  ...["rm -fr x", "rm -r -f x", "rm x --recursive --force"].map((line) => [["rm -rf"], line, "nearly"]),
  ...["git -C x push origin -f", "git pu* --force", "git"].map((line) => [["git push --force"], line, "nearly"]),
  ...["rm *", "rm:*", "mv, rm", "mv | rm", "/bin/rm", "r*"].map((entry) => [[entry], "rm x", "nearly"]),
  ...["ls *", "rmdir x", "npm run format", "cat build.sh ~/a src/*.ts"].map((line) => [["rm"], line, "no"]),
  [["git push --force"], "git push origin main", "no"],
  [["git push"], "git pull && git status", "no"],
])("a deny rule for %j, of %j, says %s", (entries, line, fit) => {
  expect(denyFit(entries, line)).toBe(fit);
});

test("on Windows, what cmd.exe or PowerShell would read differently is unusable", () => {
  for (const rest of ["'& del x'", "# & del x", "\\& del x", '"a\\" & del x"', "%X%", "{del x}", "a^b"])
    expect(commandsInLine(`git status ${rest}`, true)).toBeNull();
  const firstWords = ['git status "a b" src\\x', "gi\\t status"].map((line) => commandsInLine(line, true)[0][0].text);
  expect(firstWords).toEqual(["git", "gi\\t"]);
});

test("words that are written as a line are read as the same words", async () => {
  const words = fc.array(fc.string({ unit: fc.constantFrom(..."a é'\"\\$`;#*~=(\n") }), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(words, (texts) => {
      const command = ["x", ...texts].map((text) => ({ text, isPattern: false }));
      expect(commandsInLine(asLine(command))).toEqual([command]);
    }),
    { seed: 14, numRuns: 500 },
  );
});

test("an edit that is not held lets no line through that was stopped or asked about", async () => {
  const entry = fc.constantFrom("a", "a x", "a x y", "a -f", "a 'x'", "b", "b x", "a *", "a; b", "/p/a");
  const rules = fc.array(
    fc
      .tuple(fc.constantFrom("allow", "ask", "deny"), fc.array(entry, { minLength: 1, maxLength: 2 }))
      .map((it) => rule(...it)),
    { maxLength: 2 },
  );
  const lines = ["a", "a x", "a x y", "a y x", "a -f", "a *", "b", "b x", "sudo a x", "/p/a", "a x; b", "a > f", "c"];
  const strictness = (rules, command) => {
    const has = (action, ...fits) => rules.some((it) => it.action === action && fits.includes(fitTo(it, { command })));
    if (has("deny", "yes", "doubtful")) return 3;
    if (has("deny", "nearly") || has("ask", "yes", "doubtful", "nearly")) return 2;
    return has("allow", "yes") ? 0 : 1;
  };
  const isHeld = (next, accepted) => allowsMore({ rules: next, flows: [] }, { rules: accepted, flows: [] }, locate);
  await fc.assert(
    fc.property(rules, rules, (next, accepted) => {
      const loosened = lines.filter((line) => strictness(next, line) < strictness(accepted, line));
      expect(isHeld(next, accepted) ? [] : loosened).toEqual([]);
    }),
    { seed: 14, numRuns: 600 },
  );
  expect(isHeld([rule("allow", ["git status"])], [rule("allow", ["git", "ls"])])).toBe(false);
  expect(isHeld([rule("allow", ["git"])], [rule("allow", ["git status"])])).toBe(true);
  expect(isHeld([rule("deny", ["git"])], [rule("deny", ["git push"])])).toBe(false);
});

// The only programs that these lines can find are stand-ins, which note how they were called.
test.each(["bash", "sh"])(
  "%s runs only what the rules allow, and nothing that they deny",
  async (name) => {
    const { path } = scratchHome();
    const [bin, work, log] = ["bin", "work", "log"].map((it) => join(path, it));
    for (const folder of [bin, work]) mkdirSync(folder);
    for (const program of ["good", "bad"])
      writeFileSync(join(bin, program), `#!/bin/sh\nprintf '%s\\n' "${program} $1" >> '${log}'\n`, { mode: 0o755 });
    for (const file of ["bad", "no"]) writeFileSync(join(work, file), "");
    const run = (line) => {
      writeFileSync(log, "");
      // Its output is read to the end, which also waits for what it left in the background.
      spawnSync(which.sync(name), ["-c", line], { cwd: work, env: { PATH: bin, HOME: work, X: "bad" }, input: "" });
      return readFileSync(log, "utf8").split("\n").filter(Boolean);
    };
    const piece = fc.oneof(
      { weight: 3, arbitrary: fc.constantFrom("good yes", " ", " bad", "bad", "; good yes ", "good no", " b?d", "X") },
      { weight: 1, arbitrary: fc.constantFrom(...";&|\n\t\r#\\$`(){}[]*?!=<>,\u00a0", "&&", "||", "\\\n", "$(", "$'") },
      { weight: 2, arbitrary: fc.constantFrom("'", '"', "\\", ";bad;", "#", "'; bad'", '"; bad"') },
    );
    const line = fc.array(piece, { minLength: 1, maxLength: 8 }).map((pieces) => `good yes ${pieces.join("")}`);
    const lines = [...new Set(await fc.sample(line, { seed: 14, numRuns: Number(process.env.FUZZ ?? 600) }))];
    const isTricky = (it) => /bad|b\?d|no/.test(it) && /[;&|\n`(]/.test(it);
    const allowed = lines.filter((it) => isTricky(it) && allows(it, ["good yes"]));
    const undenied = lines.filter((it) => isTricky(it) && denyFit(["bad"], it) === "no");
    expect(Math.min(allowed.length, undenied.length)).toBeGreaterThan(15);
    expect(run("good yes; b?d")).toEqual(["good yes", "bad "]);
    for (const it of allowed)
      expect(
        run(it).filter((ran) => ran !== "good yes"),
        it,
      ).toEqual([]);
    for (const it of undenied)
      expect(
        run(it).filter((ran) => ran.startsWith("bad")),
        it,
      ).toEqual([]);
    expect(readdirSync(work)).toEqual(["bad", "no"]);
    if (process.env.FUZZ) console.log("FUZZ", name, lines.length, allowed.length, undenied.length);
  },
  Number(process.env.FUZZ ? 900_000 : 30_000),
);
