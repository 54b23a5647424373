import { fromRoot } from "../../scripts/paths.js";

/** Makes Node start sooner: compiled code is shared, and no certificates are read for hosts that no test reaches. */
export const QUICK_START = {
  NODE_COMPILE_CACHE: fromRoot("node_modules/.cache/compiled"),
  NODE_EXTRA_CA_CERTS: "",
};
