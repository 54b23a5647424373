// What the shell needs before the core is loaded. The window opens first, so nothing here may import much.
export { isOnOrigins, policyOf } from "../apps/domains.ts";
export { checkWritable, foyerHome } from "../base/home.ts";
