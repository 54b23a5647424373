import { onDemand } from "../../../ui/on-demand.tsx";

export const ResourceResults = onDemand(
  async () => (await import("../resources/resource-results.tsx")).ResourceResults,
);
export const ResourceDialog = onDemand(async () => (await import("../resources/resource-dialog.tsx")).ResourceDialog);
export const TemplateDialog = onDemand(async () => (await import("../resources/template-dialog.tsx")).TemplateDialog);

export const PromptResults = onDemand(async () => (await import("../prompts/prompt-results.tsx")).PromptResults);
export const PromptDialog = onDemand(async () => (await import("../prompts/prompt-dialog.tsx")).PromptDialog);
export const DraftedPromptDialog = onDemand(
  async () => (await import("../prompts/prompt-dialog.tsx")).DraftedPromptDialog,
);
