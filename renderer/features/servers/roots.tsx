import { Folder, X } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import type { Server } from "../../../shared/server.ts";
import { request } from "../../bridge/request.ts";
import { useAction } from "../../bridge/use-action.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { InlineError } from "../../ui/callout.tsx";

export function Roots({ server }: { server: Server }): ReactNode {
  const [typed, setTyped] = useState("");
  const { isBusy, error, run } = useAction();
  const roots = [...new Set(server.roots)];
  const save = (roots: string[]): Promise<unknown> => request("servers.update", { server: server.name, roots });

  function add(event: SubmitEvent): void {
    event.preventDefault();
    run(async () => {
      await save([...new Set([...roots, typed.trim()])]);
      setTyped("");
    });
  }

  return (
    <section className="stack server-setting" aria-label="Roots">
      <div>
        <h3>Roots</h3>
        <p className="hint">
          Folders that the server is asked to work in. They do not confine it. A change restarts the server.
        </p>
      </div>
      {roots.length > 0 && (
        <ul className="plain-list">
          {roots.map((root) => (
            <li key={root} className="row">
              <Folder className="muted" />
              <span className="mono wrap">{revealHidden(root)}</span>
              <IconButton
                className="push"
                icon={X}
                label={`Remove ${root}`}
                disabled={isBusy}
                onClick={() => run(() => save(roots.filter((other) => other !== root)))}
              />
            </li>
          ))}
        </ul>
      )}
      <form className="row" onSubmit={add}>
        <input
          className="input"
          aria-label="Folder to add"
          placeholder="~/projects/notes"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={isBusy || typed.trim() === ""}>
          Add root
        </Button>
      </form>
      <InlineError error={error} />
    </section>
  );
}
