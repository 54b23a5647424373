import type { ServerState } from "../../shared/server.ts";
import type { Tone } from "../ui/tone.ts";

export const SERVER_STATUS: Record<ServerState["status"], { label: string; tone: Tone }> = {
  ready: { label: "Ready", tone: "success" },
  connecting: { label: "Connecting", tone: "neutral" },
  needs_login: { label: "Needs sign-in", tone: "warning" },
  needs_trust: { label: "Waits for you", tone: "warning" },
  failed: { label: "Failed", tone: "danger" },
  disabled: { label: "Disabled", tone: "neutral" },
};
