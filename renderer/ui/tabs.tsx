import "./tabs.css";
import { type KeyboardEvent, type ReactNode, useId } from "react";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface TabsProps<Tab extends string> {
  label: string;
  tabs: { id: Tab; title: string; panel: ReactNode }[];
  shown: Tab;
  onShow(tab: Tab): void;
}

/** Hidden panels stay mounted, so that what was typed in one is still there after a look at another. */
export function Tabs<Tab extends string>({ label, tabs, shown, onShow }: TabsProps<Tab>): ReactNode {
  const prefix = useId();

  function moveWithArrows(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    const next = step && tabs.at((tabs.findIndex(({ id }) => id === shown) + step) % tabs.length);
    if (!next) return;
    onShow(next.id);
    document.getElementById(`${prefix}-${next.id}`)?.focus();
  }

  return (
    <>
      <div className="tabs" role="tablist" aria-label={label} onKeyDown={moveWithArrows}>
        {tabs.map(({ id, title }) => (
          <button
            key={id}
            id={`${prefix}-${id}`}
            type="button"
            role="tab"
            aria-selected={id === shown}
            aria-controls={`${prefix}-${id}-panel`}
            tabIndex={id === shown ? 0 : -1}
            onClick={() => onShow(id)}
          >
            {title}
          </button>
        ))}
      </div>
      {tabs.map(({ id, panel }) => (
        <div
          key={id}
          id={`${prefix}-${id}-panel`}
          className="stack tab-panel"
          role="tabpanel"
          aria-labelledby={`${prefix}-${id}`}
          hidden={id !== shown}
        >
          {panel}
        </div>
      ))}
    </>
  );
}
