import { onDemand } from "../../../ui/on-demand.tsx";

export const PromptResults = onDemand(async () => (await import("./prompt-results.tsx")).PromptResults);
export const PromptDialog = onDemand(async () => (await import("./prompt-dialog.tsx")).PromptDialog);
export const DraftedPromptDialog = onDemand(async () => (await import("./prompt-dialog.tsx")).DraftedPromptDialog);
