import { ChevronRight } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { revealHidden } from "../../shared/hidden-characters.ts";
import type { Server, Tool } from "../../shared/server.ts";
import { request } from "../bridge/request.ts";
import { useLoaded } from "../bridge/use-loaded.ts";
import { InlineError } from "../ui/callout.tsx";
import { plural } from "../ui/format.ts";
import { ItemsInPortions } from "../ui/portions.tsx";
import { Loading } from "../ui/states.tsx";
import { ToolRunner } from "./tool-runner.tsx";

const FILTER_FROM = 8;

function ToolRow({ server, tool }: { server: string; tool: Tool }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div className="tool">
      <button type="button" className="row tool-line" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight className="chevron" />
        <strong className="truncate">{revealHidden(tool.name)}</strong>
        {!isOpen && <span className="muted truncate">{tool.description.slice(0, 200)}</span>}
      </button>
      {/* The form starts afresh when the server changes the schema under it. */}
      {isOpen && <ToolRunner key={JSON.stringify(tool.inputSchema)} server={server} tool={tool} />}
    </div>
  );
}

export function ToolList({ server: { name, toolsVersion, state } }: { server: Server }): ReactNode {
  // Fetched again whenever the version changes.
  const tools = useLoaded(useCallback(() => request("servers.tools", { server: name }), [name, toolsVersion]));
  const [filter, setFilter] = useState("");
  if (tools.status === "loading") return <Loading />;
  if (tools.status === "failed") return <InlineError error={tools.error} />;

  const all = tools.value;
  if (all.length === 0) return <p className="muted">This server offers no tools.</p>;
  const wanted = filter.trim().toLowerCase();
  const shown = all.filter((tool) => `${tool.name} ${tool.description}`.toLowerCase().includes(wanted));
  return (
    <>
      <div className="row tools-heading">
        <h3>{plural(all.length, "tool")}</h3>
        {state.status !== "ready" && <span className="hint">as last listed</span>}
        {(all.length >= FILTER_FROM || filter !== "") && (
          <input
            type="search"
            className="input push"
            aria-label="Filter tools"
            placeholder="Filter"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        )}
      </div>
      {shown.length === 0 ? (
        <p className="muted">No tool matches.</p>
      ) : (
        <div className="tools">
          <ItemsInPortions items={shown} portion={100}>
            {(tool) => <ToolRow key={tool.name} server={name} tool={tool} />}
          </ItemsInPortions>
        </div>
      )}
    </>
  );
}
