import "./tabs.css";
import { normalizeProps, useMachine } from "@zag-js/react";
import { connect, machine } from "@zag-js/tabs";
import { type ReactNode, useId } from "react";

interface TabsProps<Tab extends string> {
  label: string;
  tabs: { id: Tab; title: string; panel: ReactNode }[];
  shown: Tab;
  onShow(tab: Tab): void;
}

/** Hidden panels stay mounted, so that what was typed in one is still there after a look at another. */
export function Tabs<Tab extends string>({ label, tabs, shown, onShow }: TabsProps<Tab>): ReactNode {
  const service = useMachine(machine, {
    id: useId(),
    value: shown,
    translations: { listLabel: label },
    onValueChange: ({ value }) => onShow(value as Tab),
  });
  const api = connect(service, normalizeProps);
  return (
    <>
      <div {...api.getListProps()} className="tabs">
        {tabs.map(({ id, title }) => (
          <button key={id} {...api.getTriggerProps({ value: id })}>
            {title}
          </button>
        ))}
      </div>
      {tabs.map(({ id, panel }) => (
        <div key={id} {...api.getContentProps({ value: id })} className="stack tab-panel">
          {panel}
        </div>
      ))}
    </>
  );
}
