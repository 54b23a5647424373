import { shell } from "electron";
import type { Host } from "../core/host.ts";
import type { Handlers } from "./handlers.ts";

export function diagnosticsHandlers(host: Host): Handlers<"diagnostics"> {
  return {
    "diagnostics.get": async () => (await import("../core/diagnostics/report.ts")).diagnosticsReport(host),
    "diagnostics.showLog": () => shell.showItemInFolder(host.log.path),
  };
}
