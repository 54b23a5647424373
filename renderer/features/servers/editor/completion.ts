import { type Completion, type CompletionSource, pickedCompletion, startCompletion } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { JsonObject } from "../../../../shared/json.ts";
import { type Suggestion, suggestionsAt } from "./suggestions.ts";

function toCompletion({ label, description, insert: [before, after] }: Suggestion, to: number): Completion {
  return {
    label,
    displayLabel: label.replaceAll('"', ""),
    detail: description,
    apply(view, completion, from) {
      view.dispatch({
        changes: { from, to, insert: before + after },
        selection: { anchor: from + before.length },
        annotations: pickedCompletion.of(completion),
        userEvent: "input.complete",
      });
      // A new key leads on to its values.
      if (before !== label) startCompletion(view);
    },
  };
}

export function completionFrom(schema: JsonObject): CompletionSource {
  return ({ state, pos, explicit }) => {
    if (syntaxTree(state).resolveInner(pos, -1).name === "comment") return null;
    const { from, to, options } = suggestionsAt(schema, state.doc.toString(), pos);
    if (from === pos && !explicit) return null;
    return { from, options: options.map((option) => toCompletion(option, to)) };
  };
}
