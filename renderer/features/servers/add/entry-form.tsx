import { type ReactNode, useState } from "react";
import { Field } from "../../../ui/field.tsx";
import { type Pair, Pairs, pairsToObject } from "./pairs.tsx";
import { PasteForm, type SourceProps } from "./paste-form.tsx";

type TextKey = "name" | "command" | "args" | "cwd" | "url";
type Values = Record<TextKey, string> & { isRemote: boolean; env: Pair[]; headers: Pair[] };

const EMPTY: Values = { isRemote: false, name: "", command: "", args: "", cwd: "", url: "", env: [], headers: [] };

/** Null while a required field is empty. */
function toJson({ isRemote, name, command, args, cwd, url, env, headers }: Values): string | null {
  if (!name.trim() || !(isRemote ? url : command).trim()) return null;
  const lines = args.split("\n").flatMap((line) => line.trim() || []);
  const entry = isRemote
    ? { url: url.trim(), headers: pairsToObject(headers) }
    : { command: command.trim(), args: lines, cwd: cwd.trim() || undefined, env: pairsToObject(env) };
  return JSON.stringify({ mcpServers: { [name.trim()]: entry } });
}

export function EntryForm({ onFound }: SourceProps): ReactNode {
  const [values, setValues] = useState(EMPTY);
  const change = (changes: Partial<Values>): void => setValues({ ...values, ...changes });
  const bound = (key: TextKey, placeholder: string) => ({
    className: key === "name" ? "input" : "input mono",
    placeholder,
    value: values[key],
    onChange: (event: { target: { value: string } }) => change({ [key]: event.target.value }),
  });

  const local = (
    <>
      <Field label="Command">{(control) => <input {...control} {...bound("command", "npx")} />}</Field>
      <Field label="Arguments" aside="one to a line, without quotes">
        {(control) => (
          <textarea {...control} {...bound("args", "-y\n@modelcontextprotocol/server-filesystem\n~/notes")} />
        )}
      </Field>
      <Field label="Working folder" aside="optional">
        {(control) => <input {...control} {...bound("cwd", "")} />}
      </Field>
      <Pairs
        title="Environment variables"
        noun="variable"
        example={{ name: "API_TOKEN", value: "A value, or ${secret:NAME}" }}
        pairs={values.env}
        onChange={(env) => change({ env })}
      />
    </>
  );
  const remote = (
    <>
      <Field label="Address" hint="If the server uses OAuth, you sign in after adding it and need no header.">
        {(control) => <input {...control} {...bound("url", "https://tracker.example/mcp")} />}
      </Field>
      <Pairs
        title="Headers"
        noun="header"
        example={{ name: "Authorization", value: "Bearer …" }}
        pairs={values.headers}
        onChange={(headers) => change({ headers })}
      />
    </>
  );
  return (
    <PasteForm text={toJson(values)} onFound={onFound}>
      <div className="row entry-kinds" role="radiogroup" aria-label="Kind of server">
        {[false, true].map((isRemote) => (
          <label className="row" key={String(isRemote)}>
            <input
              type="radio"
              name="kind"
              checked={values.isRemote === isRemote}
              onChange={() => change({ isRemote })}
            />
            {isRemote ? "Remote address" : "Local command"}
          </label>
        ))}
      </div>
      <Field label="Name">{(control) => <input {...control} {...bound("name", "notes")} />}</Field>
      {values.isRemote ? remote : local}
    </PasteForm>
  );
}
