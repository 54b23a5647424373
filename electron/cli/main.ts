import { join } from "node:path";
import { useCodeCache } from "../code-cache.ts";
import { foyerHome } from "../core/api/startup.ts";

useCodeCache(join(foyerHome(), "profile"), process.argv[2] === "run" ? "run" : "command");
void import("./program.ts").then(({ runCommand }) => runCommand());
