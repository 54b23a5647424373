import { type ReactNode, useState } from "react";
import { ATTACHMENTS, type Flow, IMPORTED } from "../../../shared/trust.ts";
import { useServers } from "../../state/servers.ts";
import { NameField } from "./name-field.tsx";
import { SaveDialog } from "./save-dialog.tsx";

/** Edits `flow`, or without one adds a flow. */
export function FlowForm({ flow, onClose }: { flow?: Flow; onClose(): void }): ReactNode {
  const [draft, setDraft] = useState(flow ?? { from: "", to: "" });
  const servers = useServers((state) => state.servers).map(({ name }) => name);
  return (
    <SaveDialog
      title={flow ? "Edit the flow" : "Add a flow"}
      subtitle="A flow goes one way. A name takes * as a wildcard."
      add={{ rules: [], flows: [draft] }}
      remove={flow && { rules: [], flows: [flow] }}
      fault={draft.from && draft.to ? null : "Write a name in both fields, or * for any."}
      onClose={onClose}
    >
      <NameField
        label="From"
        hint={`The server that a chat has read from, or ${ATTACHMENTS} for attached files`}
        value={draft.from}
        suggestions={[...servers, ATTACHMENTS, IMPORTED]}
        ifUnknown="No such server"
        onChange={(from) => setDraft({ ...draft, from })}
      />
      <NameField
        label="To"
        hint="The server whose allowed calls then run unasked"
        value={draft.to}
        suggestions={servers}
        ifUnknown="No such server"
        onChange={(to) => setDraft({ ...draft, to })}
      />
    </SaveDialog>
  );
}
