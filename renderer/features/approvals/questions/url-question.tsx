import type { ReactNode } from "react";
import type { Question } from "../../../../shared/question.ts";
import { Callout } from "../../../ui/callout.tsx";
import { examineAddress } from "./address.ts";
import { ReplyButtons } from "./reply-buttons.tsx";
import { ServerMessage } from "./server-message.tsx";

export function UrlQuestion({ question }: { question: Question & { kind: "url" } }): ReactNode {
  const { beforeHost, host, afterHost, warnings } = examineAddress(question.url);
  return (
    <>
      <div className="stack question-body">
        <ServerMessage text={question.message} />
        <div className="code-box question-address">
          <p className="question-host">{host}</p>
          <p className="mono muted">
            {beforeHost}
            <strong>{host}</strong>
            {afterHost}
          </p>
        </div>
        {warnings.length > 0 && (
          <Callout tone="warning" title="Check this address">
            {warnings.join("\n")}
          </Callout>
        )}
        <p className="hint">The page opens in your browser. Neither Foyer nor the model sees what you do there.</p>
      </div>
      <ReplyButtons questionId={question.id} acceptLabel="Open in browser" />
    </>
  );
}
