import { onDemand } from "../../../ui/on-demand.tsx";

export const ResourceResults = onDemand(async () => (await import("./resource-results.tsx")).ResourceResults);
export const ResourceDialog = onDemand(async () => (await import("./resource-dialog.tsx")).ResourceDialog);
export const TemplateDialog = onDemand(async () => (await import("./template-dialog.tsx")).TemplateDialog);
