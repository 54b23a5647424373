import type { ReactNode } from "react";
import type { Call } from "../../../shared/call.ts";
import { ArgumentList } from "./argument-list.tsx";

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
