import type { Host } from "../core/host.ts";
import { pickFile } from "../shell/file-picker.ts";
import type { Handlers } from "./handlers.ts";

export function builtinHandlers({ builtin }: Host): Handlers<"builtin"> {
  return {
    "builtin.list": () => builtin.overview(),
    "builtin.download": ({ id }) => builtin.download(id),
    "builtin.cancel": ({ id }) => builtin.cancel(id),
    "builtin.remove": ({ id }) => builtin.remove(id),
    "builtin.pickFile": () => pickFile("GGUF models", ["gguf"]),
  };
}
