import "./files.css";
import { ChevronRight, FileDiff, Undo2 } from "lucide-react";
import { type ReactNode, useCallback, useRef, useState } from "react";
import {
  COVERAGE,
  canRevert,
  describeChanges,
  describeLateness,
  type FileChange,
} from "../../../shared/file-changes.ts";
import { formatCount } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { request } from "../../bridge/request.ts";
import { useAction } from "../../bridge/use-action.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { Button } from "../button.tsx";
import { InlineError } from "../callout.tsx";
import { TextDiff } from "../diff/diff.tsx";
import { Loading } from "../states.tsx";
import { VisibleText } from "../visible-text.tsx";

const FIRST_ROWS = 8;
const MORE_ROWS = 200;

const KINDS: Record<FileChange["kind"], string> = {
  created: "Created",
  changed: "Changed",
  deleted: "Deleted",
  moved: "Moved",
  unknown: "Not checked",
};

function split(path: string): { folder: string; name: string } {
  const cut = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\"));
  return { folder: path.slice(0, cut), name: path.slice(cut + 1) };
}

function Difference({ file: { id, path, server } }: { file: FileChange }): ReactNode {
  const loaded = useLoaded(useCallback(() => request("files.diff", { changeId: id }), [id]));
  if (loaded.status === "loading") return <Loading />;
  if (loaded.status === "failed") return <InlineError error={loaded.error} />;
  const { texts, notes } = loaded.value;
  return (
    <>
      {texts && <TextDiff {...texts} />}
      <p className="hint wrap">{revealHidden([...notes, `Server: ${server} · ${path}`].join("\n"))}</p>
    </>
  );
}

interface RowProps {
  file: FileChange;
  /** The same file stands above, since something else changed it between two calls. */
  isAgain: boolean;
  refusal: string | undefined;
  isDisabled: boolean;
  onRevert(): void;
}

function FileRow({ file, isAgain, refusal, isDisabled, onRevert }: RowProps): ReactNode {
  const { path, kind, movedFrom, problem, comparedLateAt, revertedAt } = file;
  const [isOpen, setOpen] = useState(false);
  const line = useRef<HTMLButtonElement>(null);
  const { folder, name } = split(path);
  const from = movedFrom !== null && split(movedFrom);
  const notes = [
    isAgain && revertedAt === null && "A second change, after something else had edited the file.",
    problem && (kind === "unknown" ? problem : `This cannot be reverted. ${problem}`),
    comparedLateAt !== null && revertedAt === null && describeLateness(comparedLateAt),
  ].filter(Boolean);
  function revert(): void {
    // The button is about to go.
    line.current?.focus();
    onRevert();
  }
  return (
    <li data-reverted={revertedAt !== null || undefined}>
      <div className="row">
        <button ref={line} type="button" className="file-line" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight className="chevron" />
          <span className="file-name truncate">
            <VisibleText text={from && from.name !== name ? `${from.name} → ${name}` : name} />
          </span>{" "}
          <span className="file-folder hint truncate" title={revealHidden(path)}>
            <bdi dir="ltr">{revealHidden(folder)}</bdi>
          </span>{" "}
          <span className="file-kind hint" data-kind={kind}>
            {KINDS[kind]}
          </span>
        </button>
        <span className="file-action hint">
          <span role="status">{revertedAt !== null && "Reverted"}</span>
          {canRevert(file) && (
            <Button variant="quiet" aria-label={`Revert ${revealHidden(name)}`} disabled={isDisabled} onClick={revert}>
              Revert
            </Button>
          )}
        </span>
      </div>
      <div className="file-body">
        {notes.length > 0 && <p className="hint wrap">{revealHidden(notes.join(" "))}</p>}
        {revertedAt === null && <InlineError error={refusal ?? null} />}
        {isOpen && <Difference file={file} />}
      </div>
    </li>
  );
}

interface ChangedFilesProps {
  files: FileChange[];
  /** Follows "2 files changed". */
  where?: string;
  /** Nothing can be reverted while the chat's turn runs. */
  isRunning?: boolean;
}

/** The files that some calls changed, each with its diff and Revert. */
export function ChangedFiles({ files, where, isRunning = false }: ChangedFilesProps): ReactNode {
  const { isBusy, error, run } = useAction();
  const [refusals, setRefusals] = useState(new Map<string, string>());
  const [limit, setLimit] = useState(FIRST_ROWS);
  const section = useRef<HTMLFieldSetElement>(null);
  const revertible = files.filter(canRevert);
  const title = [describeChanges(files), where].filter(Boolean).join(" ");
  const isDisabled = isBusy || isRunning;
  const rows = files.filter(({ id }, index) => index < limit || refusals.has(id));

  const revert = (some: FileChange[]): Promise<void> =>
    run(async () => {
      const outcomes = await request("files.revert", { changeIds: some.map(({ id }) => id) });
      setRefusals(new Map(outcomes.flatMap(({ id, reason }) => (reason ? [[id, reason]] : []))));
    });
  function revertAll(): void {
    section.current?.querySelector<HTMLElement>(".file-line")?.focus({ preventScroll: true });
    void revert(revertible);
  }

  return (
    <fieldset ref={section} className="changed-files" aria-label={title}>
      <div className="row changed-files-title">
        <FileDiff />
        <strong className="truncate">{title}</strong>
        {files.length > 1 && revertible.length > 0 && (
          <Button className="push" icon={Undo2} disabled={isDisabled} onClick={revertAll}>
            Revert all
          </Button>
        )}
      </div>
      <ul>
        {rows.map((file) => (
          <FileRow
            key={file.id}
            file={file}
            isAgain={!where && files.find(({ path }) => path === file.path) !== file}
            refusal={refusals.get(file.id)}
            isDisabled={isDisabled}
            onRevert={() => revert([file])}
          />
        ))}
      </ul>
      {rows.length < files.length && (
        <Button variant="quiet" className="more-files" onClick={() => setLimit(limit + MORE_ROWS)}>
          Show {formatCount(Math.min(MORE_ROWS, files.length - rows.length))} more
        </Button>
      )}
      <InlineError error={error} />
      <p className="hint changed-files-coverage">{COVERAGE}</p>
    </fieldset>
  );
}
