import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonProps } from "../button.tsx";
import { onDemand } from "../on-demand.tsx";
import type { ModelListProps } from "./model-list.tsx";
import { shortModelName } from "./model-name.ts";

/** A view has one menu with this id, which any button can open as its `popoverTarget`. */
export const MODEL_MENU_ID = "model-menu";

const ModelList = onDemand(async () => (await import("./model-list.tsx")).ModelList);

interface ModelMenuProps extends ModelListProps {
  /** For a menu in a dialog, over a view that may have its own. */
  id?: string;
  label: string;
  variant?: ButtonProps["variant"];
  footer?: ReactNode;
}

/** Providers are asked for their models only once it is opened. */
export function ModelMenu({
  id = MODEL_MENU_ID,
  label,
  variant,
  footer,
  onChoose,
  ...list
}: ModelMenuProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const model = list.chosen ?? list.sources.defaultModel;
  const name = model ? shortModelName(model) : "No model";

  function choose(choice: string | null): void {
    document.getElementById(id)?.hidePopover();
    onChoose(choice);
  }

  return (
    <>
      <Button
        variant={variant}
        className="push model-button"
        popoverTarget={id}
        aria-label={`${label}: ${name}`}
        title={label}
      >
        <span className="truncate">{name}</span>
        <ChevronDown />
      </Button>
      <div
        id={id}
        className="floating model-menu"
        popover="auto"
        onToggle={({ newState }) => setOpen(newState === "open")}
      >
        {isOpen && <ModelList {...list} onChoose={choose} />}
        {isOpen && footer && <div className="model-menu-footer">{footer}</div>}
      </div>
    </>
  );
}
