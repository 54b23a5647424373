import { connect, machine } from "@zag-js/menu";
import { normalizeProps, useMachine } from "@zag-js/react";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { takeFocus } from "./focus.ts";
import { reportFailure } from "./toasts.tsx";

export interface MenuItem {
  title: string;
  icon: LucideIcon;
  /** A failure is reported to the person. */
  run(): unknown;
}

interface MenuProps {
  label: string;
  /** The id of the button that opened it. */
  buttonId: string;
  items: MenuItem[];
  onClose(): void;
}

/** The inside of an open popover. The popover places it, so that its button needs none of this code. */
export function Menu({ label, buttonId, items, onClose }: MenuProps): ReactNode {
  const [marked, setMarked] = useState("0");
  const service = useMachine(machine, {
    id: useId(),
    ids: { trigger: buttonId },
    "aria-label": label,
    open: true,
    loopFocus: true,
    highlightedValue: marked,
    onHighlightChange: ({ highlightedValue }) => highlightedValue && setMarked(highlightedValue),
    onOpenChange: ({ open }) => open || onClose(),
    onSelect({ value }) {
      // The focus goes back first, so that the item can move it on.
      onClose();
      const item = items[Number(value)];
      if (item) Promise.try(item.run).catch(reportFailure);
    },
  });
  const api = connect(service, normalizeProps);
  return (
    <div {...api.getContentProps()} tabIndex={-1}>
      {items.map(({ title, icon: Icon }, index) => (
        <button
          key={title}
          {...api.getItemProps({ value: String(index), valueText: title })}
          ref={String(index) === marked ? takeFocus : null}
          type="button"
          className="nav-item"
          onFocus={() => setMarked(String(index))}
        >
          <Icon />
          {title}
        </button>
      ))}
    </div>
  );
}
