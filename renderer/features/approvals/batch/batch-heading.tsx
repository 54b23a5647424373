import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { holdsHidden } from "../../../../shared/batch/oddities.ts";
import { formatCount } from "../../../../shared/format.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { Marks } from "../../../ui/arguments/marked-text.tsx";
import { Button } from "../../../ui/button.tsx";
import { Callout } from "../../../ui/callout.tsx";
import { isFromApp } from "../../../ui/calls/outcome.ts";
import { HiddenNotice, toolHidesText } from "../../../ui/hidden-text.tsx";
import { CallTitle, lookOf } from "../approval-card.tsx";
import { ChangeQuestions, FlowQuestion } from "../card-questions.tsx";
import { serverToSignIn } from "../decide.ts";
import { currentPicks, usePicks } from "../picks.ts";
import { ScriptNote } from "../script-note.tsx";
import { SignInNotice } from "../sign-in-notice.tsx";
import type { Table } from "./tables.ts";
import { Entries } from "./values.tsx";

interface HeadingProps {
  table: Table;
  /** How many rows need a look. */
  flagged: number;
  onNextFlagged(): void;
}

/** All that the rows have in common, once. */
export function BatchHeading({ table: { key, lead, layout, rows }, flagged, onNextFlagged }: HeadingProps): ReactNode {
  const { call } = lead;
  const picked = usePicks((all) => all[key]);
  // What is picked here is kept under the table's key, and so outlasts any one row.
  const asked = { call: { ...call, id: key }, review: lead, picks: currentPicks(lead, picked) };
  const gravest = rows.find(({ review }) => review.effect === "change")?.review ?? lead;
  const signInServer = serverToSignIn(call);
  return (
    <div className="batch-heading stack" data-look={lookOf(gravest)} data-sight={key}>
      <div className="row batch-title">
        <CallTitle call={call} review={gravest}>
          <span className="muted">× {formatCount(rows.length)}</span>
        </CallTitle>
        {flagged > 0 && (
          <Button className="push batch-flagged" icon={TriangleAlert} title="Go to the next" onClick={onNextFlagged}>
            {flagged === 1 ? "1 row stands out" : `${formatCount(flagged)} rows stand out`}
          </Button>
        )}
      </div>
      <div className="row batch-facts">
        {layout.shared.length > 0 && (
          <div className="batch-shared">
            <span className="hint">In every row</span>
            <Marks value={lead.marks}>
              <Entries entries={layout.shared} />
            </Marks>
          </div>
        )}
        <ScriptNote call={call} />
        {!signInServer && <p className="hint">{revealHidden([...call.warnings, call.reason].join(" "))}</p>}
      </div>
      {layout.shared.some(({ path, value }) => holdsHidden([path, value])) && (
        <Callout tone="warning">
          Every row holds invisible or direction-changing characters. Each is shown by its code.
        </Callout>
      )}
      {call.definition && toolHidesText(call.definition) && <HiddenNotice subject="This tool's description" />}
      {isFromApp(call) && <p className="hint">This server's view asks for these calls, not the model.</p>}
      {signInServer && <SignInNotice server={signInServer} scopes={call.problem?.scopes ?? []} reason={call.reason} />}
      <ChangeQuestions {...asked} />
      <FlowQuestion {...asked} isOfTable />
    </div>
  );
}
