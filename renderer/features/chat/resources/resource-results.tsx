import { Braces, File } from "lucide-react";
import type { ReactNode } from "react";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { resourceKey } from "../../../state/resources.ts";
import { ErrorBoundary } from "../../../ui/error-boundary.tsx";
import { Loading } from "../../../ui/states.tsx";
import { useDebounced } from "../../../ui/use-debounced.ts";
import { PickerOptions, type Row } from "../pickers/picker-options.tsx";
import { PickerResults } from "../pickers/picker-results.tsx";
import type { Picker } from "../pickers/use-picker.ts";
import { addressOf, type Choice, isFile, isTemplate, nameOf, resourceIcon } from "./describe.ts";
import { ResourcePreview } from "./resource-preview.tsx";

/** Passing over a row does not read it. */
const DWELL_MS = 120;

function rowOf(choice: Choice): Row {
  if (isFile(choice)) return { icon: File, name: nameOf(choice), summary: revealHidden(choice.path) };
  const { name, server, description } = choice;
  const icon = isTemplate(choice) ? Braces : resourceIcon(choice.mimeType);
  return { icon, name, server, summary: description || addressOf(choice) };
}

function ChoicePreview({ choice }: { choice: Choice }): ReactNode {
  const key = resourceKey({ server: isFile(choice) ? "" : choice.server, uri: addressOf(choice) });
  const isSettled = useDebounced(key, DWELL_MS) === key;
  const address = revealHidden(addressOf(choice));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard
    <section key={key} className="stack picker-preview" aria-label="Preview" tabIndex={0}>
      <p className="mono truncate" title={address}>
        {address}
      </p>
      {isFile(choice) ? (
        <p className="muted wrap">In the folder of {choice.project}. A copy of it goes with your message.</p>
      ) : isTemplate(choice) ? (
        <>
          {choice.description && <p className="wrap">{choice.description}</p>}
          <p className="muted wrap">A template. Choose it to fill in {choice.variables.join(", ")}.</p>
        </>
      ) : (
        <ErrorBoundary>
          {isSettled ? <ResourcePreview resource={choice} /> : <Loading label="Reading…" />}
        </ErrorBoundary>
      )}
    </section>
  );
}

export function ResourceResults({ picker }: { picker: Picker<Choice> }): ReactNode {
  const active = picker.matches[picker.activeIndex];
  return (
    <PickerResults noun="resource" picker={picker} action={active && isTemplate(active) ? "fill in" : "attach"}>
      <PickerOptions label="Resources" picker={picker} rowOf={rowOf} />
      {active && <ChoicePreview choice={active} />}
    </PickerResults>
  );
}
