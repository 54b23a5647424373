import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../../../ui/button.tsx";
import { positioned } from "../../../ui/positioned.ts";

export interface Pair {
  name: string;
  value: string;
}

export function pairsToObject(pairs: Pair[]): Record<string, string> {
  return Object.fromEntries(
    pairs.filter(({ name }) => name.trim()).map(({ name, value }) => [name.trim(), value.trim()]),
  );
}

interface PairsProps {
  title: string;
  /** What one pair is called. */
  noun: string;
  example: Pair;
  pairs: Pair[];
  onChange(pairs: Pair[]): void;
}

export function Pairs({ title, noun, example, pairs, onChange }: PairsProps): ReactNode {
  return (
    <fieldset className="stack pairs">
      <legend className="field-label">{title}</legend>
      {positioned(pairs).map(([index, pair]) => (
        <div className="row" key={index}>
          <input
            className="input mono"
            aria-label={`Name of ${noun} ${index + 1}`}
            placeholder={example.name}
            // biome-ignore lint/a11y/noAutofocus: the row exists because its button was just pressed
            autoFocus={pair.name === "" && pair.value === ""}
            required={pair.value !== ""}
            value={pair.name}
            onChange={(event) => onChange(pairs.with(index, { ...pair, name: event.target.value }))}
          />
          <input
            className="input mono"
            aria-label={`Value of ${noun} ${index + 1}`}
            placeholder={example.value}
            value={pair.value}
            onChange={(event) => onChange(pairs.with(index, { ...pair, value: event.target.value }))}
          />
          <IconButton
            icon={X}
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(pairs.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button icon={Plus} onClick={() => onChange([...pairs, { name: "", value: "" }])}>
        Add a {noun}
      </Button>
    </fieldset>
  );
}
