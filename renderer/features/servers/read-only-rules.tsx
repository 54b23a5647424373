import { type ReactNode, useCallback } from "react";
import { plural } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import type { Server } from "../../../shared/server.ts";
import { request } from "../../bridge/request.ts";
import { useAction } from "../../bridge/use-action.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { useTrust } from "../../state/trust.ts";
import { Callout, InlineError } from "../../ui/callout.tsx";
import { DecisionButton } from "../../ui/decision-button.tsx";
import { useSettled } from "../../ui/use-settled.ts";

/** Offers a rule for each tool that a server claims only reads, and that has none yet. */
export function ReadOnlyRules({ server: { name: server, toolsVersion, isProduction } }: { server: Server }): ReactNode {
  const { inForce, changes, problem } = useTrust();
  const { error, run } = useAction();
  const offered = useLoaded(
    useCallback(() => request("trust.readOnlyRules", { server }), [server, toolsVersion, isProduction, changes]),
  );
  const ruled = new Set(inForce.rules.filter((it) => it.server === server && !it.when).map(({ tool }) => tool));
  const rules = offered.status === "ready" ? offered.value.filter(({ tool }) => !ruled.has(tool)) : [];
  const names = rules.map(({ tool }) => tool).join(", ");
  const isSettled = useSettled(names);
  if (offered.status === "failed") return <InlineError error={offered.error} />;
  if (problem || rules.length === 0) return null;
  return (
    <>
      <Callout
        tone="neutral"
        actions={
          <DecisionButton
            aria-disabled={!isSettled}
            onDecide={() => isSettled && run(() => request("trust.editRules", { add: { rules, flows: [] } }))}
          >
            Always allow {plural(rules.length, "read-only tool")}
          </DecisionButton>
        }
      >
        <p>The server claims that these only read: {revealHidden(names)}.</p>
        <p className="hint">Foyer cannot check that. Each gets a rule that allows it with any arguments.</p>
      </Callout>
      <InlineError error={error} />
    </>
  );
}
