import "./add-server.css";
import { type ReactNode, useState } from "react";
import type { Findings } from "../../../../shared/ipc-secrets.ts";
import { showAdding, usePlace } from "../../../state/servers-page.ts";
import { Tabs } from "../../../ui/tabs.tsx";
import { EntryForm } from "./entry-form.tsx";
import { ImportSource } from "./import-source.tsx";
import { PasteSource } from "./paste-source.tsx";
import { Preview } from "./preview.tsx";

/** Three ways in, which all end in the same preview. */
export function AddServer(): ReactNode {
  const source = usePlace((place) => place.source);
  const [findings, setFindings] = useState<Findings | null>(null);
  return (
    <div className="add-server">
      {/* Only hidden, so that Back finds everything as it was typed. */}
      <div className="column stack" hidden={findings !== null}>
        <Tabs
          label="How to add"
          shown={source}
          onShow={showAdding}
          tabs={[
            { id: "paste", title: "Paste", panel: <PasteSource onFound={setFindings} /> },
            { id: "form", title: "Fill in a form", panel: <EntryForm onFound={setFindings} /> },
            { id: "import", title: "Import", panel: <ImportSource onFound={setFindings} /> },
          ]}
        />
      </div>
      {findings && <Preview findings={findings} onBack={() => setFindings(null)} />}
    </div>
  );
}
