import type { ReactNode } from "react";
import type { OpenView, ViewDomains } from "../../../shared/ipc-apps.ts";
import { VisibleText } from "../../ui/visible-text.tsx";

const USES: [keyof ViewDomains, string][] = [
  ["connectDomains", "Connects to"],
  ["resourceDomains", "Loads files from"],
  ["frameDomains", "Embeds"],
];

/** The origins on the network that a view can reach. */
export function originsOf({ domains }: OpenView): string[] {
  return [...new Set(USES.flatMap(([kind]) => domains[kind]))].filter((source) => source.includes("//"));
}

export function ViewAccess({ view }: { view: OpenView }): ReactNode {
  const rows = [
    ...USES.map(([kind, label]) => ({ label, entries: view.domains[kind] })),
    { label: "Refused by Foyer", entries: view.refusedDomains },
  ].filter(({ entries }) => entries.length > 0);
  return (
    <dl className="app-access">
      {rows.map(({ label, entries }) => (
        <div key={label}>
          <dt className="muted">{label}</dt>
          <dd className="mono wrap">
            <VisibleText text={entries.join("\n")} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
