import { FolderOpen, Search } from "lucide-react";
import type { ReactNode } from "react";
import type { Findings } from "../../../../shared/ipc-secrets.ts";
import { request } from "../../../bridge/request.ts";
import { useAction } from "../../../bridge/use-action.ts";
import { Button } from "../../../ui/button.tsx";
import { InlineError } from "../../../ui/callout.tsx";
import type { SourceProps } from "./paste-form.tsx";

export function ImportSource({ onFound }: SourceProps): ReactNode {
  const { error, run } = useAction();

  async function findInstalled(): Promise<void> {
    onFound(await request("import.findInstalled", {}));
  }

  async function pickFile(): Promise<void> {
    const findings: Findings = await request("import.pickFile", {});
    const wasCancelled = findings.candidates.length + findings.problems.length === 0;
    if (!wasCancelled) onFound(findings);
  }

  return (
    <>
      <p>
        Foyer can copy the servers that you have set up in Claude Desktop, Claude Code, VS Code, Cursor, Windsurf, Zed,
        Gemini CLI, Codex, Cline and opencode.
      </p>
      <p className="muted">It only reads their files, and you choose what to add.</p>
      <InlineError error={error} />
      <div className="row">
        <Button variant="primary" icon={Search} onClick={() => run(findInstalled)}>
          Look in installed apps
        </Button>
        <Button icon={FolderOpen} onClick={() => run(pickFile)}>
          Choose a file…
        </Button>
      </div>
    </>
  );
}
