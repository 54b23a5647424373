import { ArrowRight, ChevronRight, Eye, Link2, type LucideIcon, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { plural } from "../../../../shared/format.ts";
import { type ChatGrant, describeGranted } from "../../../../shared/grants.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { describeSources, describeWhen } from "../../../../shared/rule-text.ts";
import { DecisionButton } from "../../../ui/decision-button.tsx";
import { ItemsInPortions } from "../../../ui/portions.tsx";
import { ServerName } from "../../../ui/server-name.tsx";
import { VisibleText } from "../../../ui/visible-text.tsx";

const PORTION = 100;
const MOST_NAMES = 6;
const ICONS: Record<ChatGrant["kind"], LucideIcon> = {
  tool: Wrench,
  script: Wrench,
  rule: Wrench,
  read: Eye,
  share: Link2,
  flow: ArrowRight,
};

interface LinesProps {
  grants: ChatGrant[];
  onRevoke(grants: ChatGrant[]): void;
}

function Source({ name }: { name: string }): ReactNode {
  return (
    <strong>
      <ServerName name={name === "*" ? "any server" : describeSources([name])} />
    </strong>
  );
}

function Words({ grant }: { grant: ChatGrant }): ReactNode {
  if (grant.kind === "share") return <Source name={grant.member} />;
  if (grant.kind === "read") return <VisibleText text={grant.tool} />;
  if (grant.kind === "flow")
    return (
      <>
        <Source name={grant.flow.to} /> receives from <Source name={grant.flow.from} />
      </>
    );
  const { server, tool, when } = grant.kind === "rule" ? grant.rule : { ...grant, when: undefined };
  return (
    <>
      <Source name={server} /> <VisibleText text={tool === "*" ? "any tool" : tool} />
      <span className="muted">
        <VisibleText text={describeWhen(when) || " with any arguments"} />
        {grant.kind === "script" && ", for the rest of the script"}
      </span>
    </>
  );
}

function RevokeButton({ what, onRevoke }: { what: string; onRevoke(): void }): ReactNode {
  return (
    <DecisionButton variant="quiet" aria-label={revealHidden(`Revoke: ${what}`)} onDecide={onRevoke}>
      Revoke
    </DecisionButton>
  );
}

function Line({ grant, onRevoke }: { grant: ChatGrant } & Pick<LinesProps, "onRevoke">): ReactNode {
  const Icon = ICONS[grant.kind];
  return (
    <div className="row grant-line" data-lapsed={grant.lapsed !== null}>
      <Icon />
      <p>
        <span className="grant-words">
          <Words grant={grant} />
        </span>
        {grant.lapsed && <span className="hint">Does not apply. {revealHidden(grant.lapsed)}.</span>}
      </p>
      <RevokeButton what={describeGranted(grant)} onRevoke={() => onRevoke([grant])} />
    </div>
  );
}

function Lines({ grants, onRevoke }: LinesProps): ReactNode {
  return (
    <ItemsInPortions items={grants} portion={PORTION}>
      {(grant) => <Line key={grant.id} grant={grant} onRevoke={onRevoke} />}
    </ItemsInPortions>
  );
}

/** Lines that came from one decision, folded into one. */
function Fold({ grants, onRevoke, what, children }: LinesProps & { what: string; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const lapsed = grants.filter((grant) => grant.lapsed).length;
  return (
    <div className="grant-fold">
      <div className="row grant-line">
        <button type="button" className="row" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight className="chevron" />
          <span>{children}</span>
          {lapsed > 0 && (
            <span className="badge" data-tone="warning">
              {lapsed} {lapsed === 1 ? "does" : "do"} not apply
            </span>
          )}
        </button>
        <RevokeButton what={what} onRevoke={() => onRevoke(grants)} />
      </div>
      {isOpen && <Lines grants={grants} onRevoke={onRevoke} />}
    </div>
  );
}

export function GrantLines({ grants, onRevoke }: LinesProps): ReactNode {
  const shares = grants.filter((grant) => grant.kind === "share");
  const reads = Map.groupBy(
    grants.flatMap((grant) => (grant.kind === "read" ? grant : [])),
    ({ server }) => server,
  );
  const members = shares.map(({ member }) => member);
  return (
    <div className="grant-lines">
      {shares.length > 0 && (
        <Fold grants={shares} onRevoke={onRevoke} what="sharing among the group">
          Sharing among{" "}
          {members.length > MOST_NAMES
            ? `${members.length} sources`
            : members.map((name, index) => (
                <span key={name}>
                  {index > 0 && ", "}
                  <Source name={name} />
                </span>
              ))}
        </Fold>
      )}
      {[...reads].map(([server, lines]) => (
        <Fold key={server} grants={lines} onRevoke={onRevoke} what={`the reads of ${server}`}>
          <Source name={server} /> {plural(lines.length, "reading tool")}
        </Fold>
      ))}
      <Lines grants={grants.filter(({ kind }) => kind !== "share" && kind !== "read")} onRevoke={onRevoke} />
    </div>
  );
}
