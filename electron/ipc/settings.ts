import { providerEdits } from "../core/config/settings-edits.ts";
import type { Host } from "../core/host.ts";
import type { Handlers } from "./handlers.ts";

export function settingsHandlers({ files }: Host): Handlers<"settings"> {
  return {
    "settings.saveProvider": (form) => files.settings.edit(() => providerEdits(form)),
    "settings.setStepLimit": ({ stepLimit }) => files.settings.edit(() => [[["stepLimit"], stepLimit]]),
  };
}
