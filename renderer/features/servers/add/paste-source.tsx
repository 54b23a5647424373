import { type ReactNode, useState } from "react";
import { Field } from "../../../ui/field.tsx";
import { takeFocus } from "../../../ui/take-focus.ts";
import { PasteForm, type SourceProps } from "./paste-form.tsx";

const EXAMPLES = `{ "mcpServers": { "notes": { "command": "…", "args": ["…"] } } }

npx -y @modelcontextprotocol/server-filesystem ~/notes

https://tracker.example/mcp`;

export function PasteSource({ onFound }: SourceProps): ReactNode {
  const [text, setText] = useState("");
  return (
    <PasteForm text={text.trim() || null} onFound={onFound}>
      <Field label="JSON, a command line or an address" hint="Paste it as the server's README gives it, for any app.">
        {(control) => (
          <textarea
            {...control}
            ref={takeFocus}
            className="input mono paste-box"
            placeholder={EXAMPLES}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        )}
      </Field>
    </PasteForm>
  );
}
