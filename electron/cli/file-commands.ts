import { resolve } from "node:path";
import type { Command } from "commander";
import {
  type ChangeSet,
  COVERAGE,
  canRevert,
  describeChanges,
  describeLateness,
  type FileChange,
} from "../../shared/file-changes.ts";
import { revealHidden } from "../../shared/hidden-characters.ts";
import type { Api } from "../core/api/api.ts";
import { EXIT, type JsonOption, report, tell, UsageError } from "./output.ts";
import { withHome } from "./with-home.ts";

const DIFF_MS = 5_000;

type Listed = FileChange & { turn: string; isOnOtherBranch: boolean; diff?: string };

/** A name may hold a line break, which must not pass for another row. */
function shown(path: string): string {
  return revealHidden(path).replaceAll("\n", "\\n");
}

function lineOf({ id, kind, path, movedFrom, revertedAt, problem, comparedLateAt }: FileChange): string {
  const place = movedFrom === null ? shown(path) : `${shown(movedFrom)} -> ${shown(path)}`;
  const notes = [problem, comparedLateAt !== null && describeLateness(comparedLateAt)].filter(Boolean);
  return [`${id}  ${kind.padEnd(7)}  ${place}${revertedAt === null ? "" : "  (reverted)"}`, ...notes].join("\n    ");
}

/** After a turn or a call. `ownerId` is the chat, or the call if it was made by hand. */
export async function tellOfChanges({ files }: Api, ownerId: string, setId: string): Promise<void> {
  const set = (await files.list(ownerId)).find(({ id }) => id === setId);
  if (!set) return;
  tell([`${describeChanges(set.files)}:`, ...set.files.map(lineOf)].join("\n"));
  if (set.files.some(canRevert))
    tell(`See how with: foyer changes ${ownerId} --diff   Undo with: foyer revert ${ownerId}`);
}

async function setsOf(api: Api, ownerId: string): Promise<ChangeSet[]> {
  api.files.requireOwner(ownerId);
  return api.files.list(ownerId);
}

async function patchOf({ files }: Api, { id, path }: FileChange): Promise<string> {
  const [{ texts, notes }, { createPatch }] = await Promise.all([files.diff(id), import("diff")]);
  const patch = texts && createPatch(path, texts.before, texts.after, "", "", { context: 3, timeout: DIFF_MS });
  const body = texts ? [patch?.slice(patch.indexOf("\n--- ") + 1).trimEnd() ?? "It differs too much to show."] : [];
  return [...notes, ...body].join("\n");
}

async function listChanges(api: Api, ownerId: string, options: JsonOption & { diff?: boolean }): Promise<number> {
  const listed: Listed[] = [];
  const lines: string[] = [];
  for (const { id: turn, isOnOtherBranch, files } of await setsOf(api, ownerId)) {
    lines.push(`${describeChanges(files)}${isOnOtherBranch ? " on another branch" : ""}:`);
    for (const file of files) {
      const diff = options.diff ? await patchOf(api, file) : undefined;
      listed.push({ ...file, turn, isOnOtherBranch, diff });
      lines.push(lineOf(file), ...(diff ? [diff] : []));
    }
    lines.push("");
  }
  report(options, listed, () => [...(lines.length > 0 ? lines : ["No file was changed."]), COVERAGE]);
  return EXIT.done;
}

/** The latest turn counts even once it is reverted, so that running the command twice does not reach further back. */
function chosen(sets: ChangeSet[], names: string[]): FileChange[] {
  if (names.length === 0) return sets.at(-1)?.files ?? [];
  return names.flatMap((name) => {
    const isNamed = ({ id, path, movedFrom }: FileChange): boolean =>
      id === name || [path, movedFrom].includes(resolve(name));
    const latest = sets.findLast(({ files }) => files.some(isNamed));
    if (!latest) throw new UsageError(`"${name}" is not among the changes. \`foyer changes\` lists them.`);
    return latest.files.filter(isNamed);
  });
}

async function revert(
  api: Api,
  ownerId: string,
  names: string[],
  options: JsonOption & { all?: boolean },
): Promise<number> {
  if (options.all && names.length > 0) throw new UsageError("Name files or give --all, not both.");
  const sets = await setsOf(api, ownerId);
  const changes = options.all ? sets.flatMap(({ files }) => files) : chosen(sets, names);
  const outcomes = await api.files.revert(changes.map(({ id }) => id));
  report(options, outcomes, () =>
    outcomes.length === 0
      ? ["No file was changed."]
      : outcomes.map(
          ({ path, status, reason }) => `${status.replace("_", " ")}  ${shown(path)}${reason ? `\n    ${reason}` : ""}`,
        ),
  );
  return outcomes.some(({ status }) => status === "refused") ? EXIT.failed : EXIT.done;
}

export function addFileCommands(program: Command): void {
  program
    .command("changes")
    .description("list the files that a chat's calls named and changed, the oldest first")
    .argument("<chat>", "or a call that was made by hand")
    .option("--diff", "show how each changed")
    .action((ownerId: string, options: JsonOption) =>
      withHome({ needs: [] }, (api) => listChanges(api, ownerId, options)),
    );

  program
    .command("revert")
    .description("put back the files of the latest turn that changed any; exits 1 if one is refused")
    .argument("<chat>", "or a call that was made by hand")
    .argument("[files...]", "only these, by path or by the id of a change")
    .option("--all", "every change of the chat")
    .action((ownerId: string, names: string[], options: JsonOption) =>
      withHome({ needs: [] }, (api) => revert(api, ownerId, names, options)),
    );
}
