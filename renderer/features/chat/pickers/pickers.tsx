import { AtSign, Search, SquareSlash } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import type { DraftedPrompt } from "../../../../shared/drafts.ts";
import { attachToDraft, updateDraft } from "../../../state/drafts.ts";
import { IconButton } from "../../../ui/button.tsx";
import { takeFocus } from "../../../ui/focus.ts";
import { isComposing } from "../../../ui/keyboard.ts";
import { sendDraft } from "../composer/send.ts";
import { PromptDialog, PromptResults, ResourceResults, TemplateDialog } from "./lazy.ts";
import type { PickerKind } from "./trigger.ts";
import type { Picker } from "./use-picker.ts";
import type { Pickers } from "./use-pickers.ts";

const KINDS = {
  resource: { icon: AtSign, button: "Attach a resource", panel: "Resource picker", search: "Search resources" },
  prompt: { icon: SquareSlash, button: "Use a prompt", panel: "Prompt picker", search: "Search prompts" },
};

/** Losing the focus closes a picker, so a click inside it must leave the focus where it is. */
function keepFocus(event: MouseEvent): void {
  if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
}

export function PickerButton({ kind, pickers }: { kind: PickerKind; pickers: Pickers }): ReactNode {
  const isOpen = pickers.hasSearchBox && pickers.opening?.kind === kind;
  return (
    <IconButton
      className={`${kind}-button`}
      icon={KINDS[kind].icon}
      label={KINDS[kind].button}
      aria-expanded={isOpen}
      onMouseDown={keepFocus}
      onClick={() => {
        pickers.close();
        if (!isOpen) pickers.open({ kind, query: "" });
      }}
    />
  );
}

interface PickerSearchProps {
  label: string;
  picker: Pick<Picker<unknown>, "matches" | "inputProps" | "handleKey">;
  query: string;
  onQuery(query: string): void;
  onLeave(): void;
}

/** The search box of a picker that a button opened. One opened by typing takes its query from the message. */
export function PickerSearch({ label, picker, query, onQuery, onLeave }: PickerSearchProps): ReactNode {
  return (
    <div className="row search-box picker-search">
      <Search />
      <input
        ref={takeFocus}
        role="combobox"
        aria-label={label}
        aria-expanded={picker.matches.length > 0}
        placeholder={label}
        value={query}
        onChange={(event) => onQuery(event.target.value)}
        onKeyDown={(event) => !isComposing(event) && picker.handleKey(event)}
        onBlur={onLeave}
        {...picker.inputProps}
      />
    </div>
  );
}

export function PickerPanel({ pickers }: { pickers: Pickers }): ReactNode {
  const { opening, hasSearchBox, current, resources, prompts, open } = pickers;
  if (!opening) return null;
  const { kind, query } = opening;
  return (
    <section key={kind} className="floating picker" aria-label={KINDS[kind].panel} onMouseDown={keepFocus}>
      {hasSearchBox && (
        <PickerSearch
          label={KINDS[kind].search}
          picker={current}
          query={query}
          onQuery={(query) => open({ kind, query })}
          onLeave={() => open(null)}
        />
      )}
      {kind === "prompt" ? <PromptResults picker={prompts} /> : <ResourceResults picker={resources} />}
    </section>
  );
}

interface FillInDialogProps {
  chatId: string | null;
  pickers: Pickers;
  isRunning: boolean;
}

export function FillInDialog({ chatId, pickers: { filling, close }, isRunning }: FillInDialogProps): ReactNode {
  function add(prompt: DraftedPrompt): void {
    updateDraft(chatId, () => ({ prompt, error: null }));
    close();
  }

  function send(prompt: DraftedPrompt): void {
    add(prompt);
    sendDraft(chatId);
  }

  if (!filling) return null;
  if ("prompt" in filling) {
    return <PromptDialog prompt={filling.prompt} onAdd={add} onSend={isRunning ? null : send} onClose={close} />;
  }
  return (
    <TemplateDialog
      template={filling.template}
      onAttach={(resource) => {
        attachToDraft(chatId, resource);
        close();
      }}
      onClose={close}
    />
  );
}
