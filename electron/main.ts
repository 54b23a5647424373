import { join } from "node:path";
import { useCodeCache } from "./code-cache.ts";
import { foyerHome } from "./core/api/startup.ts";

useCodeCache(join(foyerHome(), "profile"), "window");
void import("./start-app.ts");
