import "./arguments.css";
import { ChevronDown } from "lucide-react";
import { Fragment, memo, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Call } from "../../../shared/call.ts";
import type { FileWrite } from "../../../shared/file-write.ts";
import { plural } from "../../../shared/format.ts";
import { visibleJson } from "../../../shared/hidden-characters.ts";
import { isContainer, type Json, type JsonObject } from "../../../shared/json.ts";
import { languageOf } from "../../../shared/languages.ts";
import { PatchDiff, TextDiff } from "../diff/diff.tsx";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";
import { isDiff, type Row, rowsOf } from "./comparisons.ts";
import { MarksByLine, SourceLabel, UnderlinedText } from "./marked-text.tsx";

// Past these, fields would be too narrow to read or too many to draw. JSON text shows the same in full.
const DEEPEST_FIELDS = 4;
const MOST_FIELDS = 200;
/** Without quotes it would pass for another type, or its ends would not show. */
const NEEDS_QUOTES = /^(|true|false|null|\[\]|\{\}|-?\d[\d.e+-]*|".*")$|^\s|\s$/i;
const FILE_NOTES = {
  replace: "Replaces the file. Compared with it as it is now",
  create: "There is no file at this path yet",
  append: "Adds to the end of the file",
};

function Labelled({ children, ...marked }: { text: string; isJson?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className="value">
      <div>{children}</div>
      <SourceLabel {...marked} />
    </div>
  );
}

function Text({ text, language }: { text: string; language: string | null }): ReactNode {
  const lines = text.split("\n").length;
  const drawn = <UnderlinedText text={text} language={language} />;
  if (lines === 1 && text.length <= 80) {
    return (
      <span className="value-text code-piece" data-bare={!NEEDS_QUOTES.test(text) || undefined}>
        {drawn}
      </span>
    );
  }
  return (
    <>
      <pre className="value-long-text code-piece">{drawn}</pre>
      {/* Blank lines could otherwise pass for the end of the text. */}
      {(lines > 8 || /^\s/.test(text) || /\s/.test(text.slice(-1))) && (
        <span className="hint">{`${plural(lines, "line")}, ${plural(text.length, "character")}`}</span>
      )}
    </>
  );
}

function JsonText({ value, className }: { value: Json; className: string }): ReactNode {
  const text = visibleJson(value);
  return (
    <Labelled isJson text={text}>
      <pre className={`${className} code-piece`}>
        <UnderlinedText isJson text={text} language="json" />
      </pre>
    </Labelled>
  );
}

/** Such as `edits[0].oldText`. A key that could pass for something else is quoted. */
function spell(steps: Row["name"]): string {
  const plain = steps.length > 1 ? /^[^\s"[.]+$/ : /^[^\s"[]+$/;
  const spelt = (step: string | number, index: number): string =>
    typeof step === "number" ? `[${step}]` : `${index > 0 ? "." : ""}${plain.test(step) ? step : JSON.stringify(step)}`;
  return steps.map(spelt).join("");
}

interface ValueProps {
  value: Json;
  /** The nearest one, since the items of a list have none. */
  name: string;
  siblings: JsonObject;
  depth: number;
}

function Value({ value, name, siblings, depth }: ValueProps): ReactNode {
  if (!isContainer(value)) {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return (
      <Labelled text={text}>
        {typeof value === "string" ? (
          <Text text={text} language={languageOf(name, text, siblings)} />
        ) : (
          <span className="value-literal">
            <UnderlinedText text={text} />
          </span>
        )}
      </Labelled>
    );
  }
  const isList = Array.isArray(value);
  const entries = Object.entries(value);
  if (entries.length === 0) return <span className="value-literal">{isList ? "[]" : "{}"}</span>;
  if (depth > DEEPEST_FIELDS || entries.length > MOST_FIELDS) return <JsonText className="value-json" value={value} />;
  return (
    <dl className="arguments" data-list={isList || undefined}>
      {entries.map(([key, item]) => (
        <div key={key}>
          <dt>
            <VisibleText text={spell([isList ? Number(key) : key])} />
          </dt>
          <dd>
            <Value value={item} name={isList ? name : key} siblings={isList ? {} : value} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Shows the start of what is tall, so that the arguments after it stay in sight. */
function Shortened({ children }: { children: ReactNode }): ReactNode {
  const ref = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  const [isTall, setTall] = useState(false);
  useLayoutEffect(() => {
    const box = ref.current;
    if (!box?.firstElementChild) return;
    const measure = (): void => setTall(box.scrollHeight > box.clientHeight + 1);
    const observer = new ResizeObserver(measure);
    for (const element of [box, box.firstElementChild]) observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  const isCut = isTall && !isOpen;
  return (
    <>
      <div ref={ref} className={isOpen ? undefined : "shortened"} data-cut={isCut || undefined}>
        <div onFocusCapture={() => setOpen(true)}>{children}</div>
      </div>
      {isCut && (
        <button type="button" className="row show-all" data-rest onClick={() => setOpen(true)}>
          <ChevronDown /> Show all
        </button>
      )}
    </>
  );
}

function RowValue({ row, file }: { row: Row; file?: FileWrite }): ReactNode {
  if (row.kind === "pair") return <TextDiff before={row.before} after={row.after} Text={UnderlinedText} />;
  if (row.kind === "patch") return <PatchDiff patch={row.patch} Text={UnderlinedText} />;
  if (file?.kind === "replace")
    return <TextDiff before={file.current} after={String(row.value)} Text={UnderlinedText} />;
  const name = row.name.findLast((step) => typeof step === "string") ?? "";
  return <Value value={row.value} name={name} siblings={row.siblings} depth={1} />;
}

function ArgumentRow({ row, file, shortens }: { row: Row; file?: FileWrite; shortens: boolean }): ReactNode {
  const isWide = isDiff(row) || file !== undefined;
  const isCompared = isDiff(row) || file?.kind === "replace";
  const Wrapper = isCompared ? MarksByLine : Fragment;
  const value = (
    <Wrapper>
      <RowValue row={row} file={file} />
    </Wrapper>
  );
  const texts = row.kind === "pair" ? [row.before, row.after] : row.kind === "patch" ? [row.patch] : [row.value];
  return (
    <div data-argument data-wide={isWide || undefined}>
      <dt>
        <span>
          <VisibleText text={spell(row.name) + (row.kind === "pair" ? ` → ${spell([row.newName])}` : "")} />
        </span>
        {file && <span className="file-note">{file.kind === "unknown" ? file.why : FILE_NOTES[file.kind]}</span>}
        {isCompared && <SourceLabel text={texts.join("\n")} />}
      </dt>
      <dd>{shortens ? <Shortened>{value}</Shortened> : value}</dd>
    </div>
  );
}

interface ArgumentListProps {
  values: JsonObject;
  isRaw?: boolean;
  /** Old and new texts are compared, and a tall value is shortened unless it is the last. Offer `isRaw` beside it. */
  isJudged?: boolean;
  /** The file that one of the arguments would be written to. */
  file?: FileWrite | null;
}

/** Every argument. Whatever is shortened says so, and opens in place. */
export const ArgumentList = memo(function ArgumentList(props: ArgumentListProps): ReactNode {
  const { values, isRaw, isJudged = false, file } = props;
  const count = Object.keys(values).length;
  const isJson = isRaw || count > MOST_FIELDS;
  const rows = useMemo(() => (isJson ? [] : rowsOf(values, isJudged && !file)), [values, isJson, isJudged, file]);
  if (isJson) {
    return (
      <div className="code-box" data-judged="the arguments">
        <JsonText className="value-json" value={values} />
      </div>
    );
  }
  if (count === 0) return <p className="muted">No arguments</p>;
  const fileOf = ({ name }: Row): FileWrite | undefined => (file && name[0] === file.argument ? file : undefined);
  const sorted = rows.toSorted((a, b) => (fileOf(a) ? 1 : 0) - (fileOf(b) ? 1 : 0));
  return (
    <div className="inset arguments-box">
      <dl className="arguments">
        {positioned(sorted).map(([key, row]) => (
          <ArgumentRow key={key} row={row} file={fileOf(row)} shortens={isJudged && key < rows.length - 1} />
        ))}
      </dl>
    </div>
  );
});

/** A past call's arguments, and the model's own when a person changed them. */
export function SentArguments(call: Pick<Call, "arguments" | "proposedArguments">): ReactNode {
  return (
    <>
      <div className="captioned">
        {Object.keys(call.arguments).length > 0 && (
          <p className="section-title">{call.proposedArguments ? "Arguments, as you edited them" : "Arguments"}</p>
        )}
        <ArgumentList values={call.arguments} />
      </div>
      {call.proposedArguments && (
        <div className="captioned">
          <p className="section-title">What the model had asked for</p>
          <ArgumentList values={call.proposedArguments} />
        </div>
      )}
    </>
  );
}
