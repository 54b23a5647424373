import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../../ui/button.tsx";
import { Callout } from "../../../ui/callout.tsx";
import { TextInPortions } from "../../../ui/portions.tsx";
import { positioned } from "../../../ui/positioned.ts";
import { StatusMark } from "../../../ui/states.tsx";
import { diagnosticsIn, moveCaret } from "./editor-state.ts";

interface ConflictProps {
  savedText: string;
  onOverwrite(): void;
  onLoad(): void;
}

export function Conflict({ savedText, onOverwrite, onLoad }: ConflictProps): ReactNode {
  const actions = (
    <>
      <Button onClick={onLoad}>Load the file</Button>
      <Button onClick={onOverwrite}>Overwrite with my draft</Button>
    </>
  );
  return (
    <Callout tone="warning" role="alert" title="servers.json was changed elsewhere" actions={actions}>
      <p>Your draft is kept. If you load the file, Undo brings the draft back.</p>
      <details>
        <summary>What the file holds now</summary>
        <pre className="code-box">
          <TextInPortions text={savedText} />
        </pre>
      </details>
    </Callout>
  );
}

/** The underlined problems in words, for those who do not hover. Each leads to its place. */
export function ProblemList({ state, view }: { state: EditorState; view: EditorView }): ReactNode {
  const diagnostics = diagnosticsIn(state);
  if (diagnostics.length === 0) return null;
  return (
    <ul className="plain-list" aria-label="Problems">
      {positioned(diagnostics).map(([key, { from, severity, message }]) => (
        <li key={key}>
          <button type="button" className="nav-item editor-problem" onClick={() => moveCaret(view, from)}>
            {severity === "error" ? (
              <StatusMark tone="danger" icon={CircleAlert} label="Error" />
            ) : (
              <StatusMark tone="warning" icon={TriangleAlert} label="Warning" />
            )}
            <span className="wrap">{message}</span>
            <span className="hint push">Line {state.doc.lineAt(from).number}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
