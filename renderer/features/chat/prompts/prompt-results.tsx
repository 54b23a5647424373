import { SquareSlash } from "lucide-react";
import type { ReactNode } from "react";
import type { Prompt } from "../../../../shared/catalogue.ts";
import { PickerOptions, type Row } from "../pickers/picker-options.tsx";
import { PickerResults } from "../pickers/picker-results.tsx";
import type { Picker } from "../pickers/use-picker.ts";

function rowOf({ server, name, title, description }: Prompt): Row {
  return { icon: SquareSlash, name: `/${name}`, server, summary: [title, description].filter(Boolean).join(" · ") };
}

export function PromptResults({ picker }: { picker: Picker<Prompt> }): ReactNode {
  return (
    <PickerResults noun="prompt" picker={picker} action="open">
      <PickerOptions label="Prompts" picker={picker} rowOf={rowOf} />
    </PickerResults>
  );
}
