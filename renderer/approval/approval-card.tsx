import { onDemand } from "../ui/on-demand.tsx";

/** One call's card, for a dialog that has a frame of its own. */
export const ApprovalCard = onDemand(async () => (await import("./approval-dialog.tsx")).LoneCard);
