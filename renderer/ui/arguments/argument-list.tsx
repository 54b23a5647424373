import "./arguments.css";
import { memo, type ReactNode } from "react";
import type { Call } from "../../../shared/call.ts";
import { plural } from "../../../shared/format.ts";
import { visibleJson } from "../../../shared/hidden-characters.ts";
import { isContainer, type Json, type JsonObject } from "../../../shared/json.ts";
import { positioned } from "../positioned.ts";
import { VisibleText } from "../visible-text.tsx";
import { MarkedText } from "./marked-text.tsx";

// Past these, fields would be too narrow to read or too many to draw. JSON text shows the same in full.
const DEEPEST_FIELDS = 4;
const MOST_FIELDS = 200;

function Text({ text }: { text: string }): ReactNode {
  const lines = text.split("\n").length;
  if (lines === 1 && text.length <= 80) {
    return (
      <span className="value-text">
        <MarkedText text={text} />
      </span>
    );
  }
  return (
    <>
      <pre className="value-long-text">
        <MarkedText text={text} />
      </pre>
      {/* Blank lines could otherwise pass for the end of the text. */}
      {(lines > 8 || /^\s|\s$/.test(text)) && (
        <span className="hint">{`${plural(lines, "line")}, ${plural(text.length, "character")}`}</span>
      )}
    </>
  );
}

function Fields({ container, depth }: { container: JsonObject | Json[]; depth: number }): ReactNode {
  const isList = Array.isArray(container);
  const entries = Object.entries(container);
  if (entries.length === 0) return <span className="value-literal">{isList ? "[]" : "{}"}</span>;
  if (depth > DEEPEST_FIELDS || entries.length > MOST_FIELDS) {
    return (
      <pre className="value-json">
        <MarkedText isJson text={visibleJson(container)} />
      </pre>
    );
  }
  return (
    <dl className="arguments" data-list={isList || undefined}>
      {positioned(entries).map(([key, [name, value]]) => (
        <div key={key}>
          <dt>{isList ? `[${name}]` : <VisibleText text={/^[^\s"[]+$/.test(name) ? name : JSON.stringify(name)} />}</dt>
          <dd>
            <Value value={value} depth={depth} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Value({ value, depth }: { value: Json; depth: number }): ReactNode {
  if (typeof value === "string") return <Text text={value} />;
  if (isContainer(value)) return <Fields container={value} depth={depth + 1} />;
  return (
    <span className="value-literal">
      <MarkedText text={JSON.stringify(value)} />
    </span>
  );
}

/** Every argument in full. Nothing is clipped or folded, because this is what a person approves. */
export const ArgumentList = memo(function ArgumentList(props: { values: JsonObject; isRaw?: boolean }): ReactNode {
  const { values, isRaw } = props;
  if (isRaw)
    return (
      <pre className="code-box">
        <MarkedText isJson text={visibleJson(values)} />
      </pre>
    );
  if (Object.keys(values).length === 0) return <p className="muted">No arguments</p>;
  return (
    <div className="inset arguments-box">
      <Fields container={values} depth={0} />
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
