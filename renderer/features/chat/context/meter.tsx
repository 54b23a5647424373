import { type ReactNode, useState } from "react";
import { Button } from "../../../ui/button.tsx";
import { onDemand } from "../../../ui/on-demand.tsx";
import { formatCost, percentUsed, tokensUsed } from "./figures.ts";
import { METER_ID, useContextUse, useFreshContextUse, wantContextUse } from "./store.ts";

const MeterPanel = onDemand(async () => (await import("./meter-panel.tsx")).MeterPanel);

/** The share of `compactsAt` from which the ring warns. */
const NEARLY = 0.9;

export function ContextMeter({ chatId }: { chatId: string | null }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const use = useContextUse((state) => state.use);
  useFreshContextUse(chatId);
  const percent = use ? percentUsed(use) : 0;
  const cost = use && use.spent.cost > 0 && formatCost(use.spent);
  const figures = use && [`${percent}%`, cost].filter(Boolean).join(" · ");
  const isNearlyFull = use && tokensUsed(use) >= use.compactsAt * NEARLY;
  return (
    <>
      <Button
        variant="quiet"
        className="meter-button"
        popoverTarget={METER_ID}
        aria-label={figures ? `Context and cost: ${figures}` : "Context and cost"}
        title="Context and cost"
      >
        <svg className="meter-ring" viewBox="0 0 16 16" data-tone={isNearlyFull ? "warning" : "accent"} aria-hidden>
          <circle cx={8} cy={8} r={6.5} />
          <circle cx={8} cy={8} r={6.5} pathLength={100} strokeDasharray={`${percent} 100`} />
        </svg>
        {figures}
      </Button>
      <section
        id={METER_ID}
        popover="auto"
        className="floating tools-popover meter-popover"
        aria-label="Context and cost"
        onBeforeToggle={({ newState }) => {
          setOpen(newState === "open");
          wantContextUse();
        }}
      >
        {isOpen && <MeterPanel key={chatId} chatId={chatId} />}
      </section>
    </>
  );
}
