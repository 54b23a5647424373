import { X } from "lucide-react";
import type { ReactNode } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import type { Project, ProjectRights } from "../../../shared/project.ts";
import { describeSources } from "../../../shared/rule-text.ts";
import { request } from "../../bridge/request.ts";
import { useAction } from "../../bridge/use-action.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { InlineError } from "../../ui/callout.tsx";
import { ItemsInPortions } from "../../ui/portions.tsx";
import { ServerName } from "../../ui/server-name.tsx";

function Granted({ label, onRevoke, children }: { label: string; onRevoke(): void; children: ReactNode }): ReactNode {
  return (
    <span className="chip project-grant">
      <span className="truncate">{children}</span>
      <IconButton icon={X} label={label} onClick={onRevoke} />
    </span>
  );
}

/** What the one decision granted: which servers share what they hold, and which tools only read. */
export function WorkingTogether({ project, isLocked }: { project: Project; isLocked: boolean }): ReactNode {
  const { name, share, reads } = project;
  const { error, run } = useAction();
  const revoke = (remove: Partial<ProjectRights>): Promise<void> =>
    run(() => request("projects.editRights", { name, remove }));
  if (share.length + reads.length === 0) return null;
  return (
    <section className="stack" aria-label="Working together">
      <h2>Working together</h2>
      <InlineError error={error} />
      <fieldset className="form-card" disabled={isLocked}>
        {share.length > 0 && (
          <div className="project-fact">
            <span className="muted">Share freely</span>
            <div className="row">
              {[...new Set(share)].map((source) => (
                <Granted
                  key={source}
                  label={`Stop sharing with ${describeSources([source])}`}
                  onRevoke={() => revoke({ share: [source] })}
                >
                  <ServerName name={describeSources([source])} />
                </Granted>
              ))}
            </div>
          </div>
        )}
        {[...Map.groupBy(reads, ({ server }) => server)].map(([server, tools]) => (
          <div key={server} className="project-fact">
            <span className="muted">
              Reads of <ServerName name={server} />
            </span>
            <div className="row">
              <ItemsInPortions items={tools} portion={40}>
                {(read) => (
                  <Granted
                    key={`${read.tool} ${read.definition}`}
                    label={`Revoke ${server} ${read.tool}`}
                    onRevoke={() => revoke({ reads: [read] })}
                  >
                    {revealHidden(read.tool)}
                  </Granted>
                )}
              </ItemsInPortions>
              {tools.length > 1 && (
                <Button variant="quiet" aria-label={`Revoke all of ${server}`} onClick={() => revoke({ reads: tools })}>
                  Revoke all
                </Button>
              )}
            </div>
          </div>
        ))}
      </fieldset>
    </section>
  );
}
