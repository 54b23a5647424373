import { fromRoot } from "../../scripts/paths.js";

/** Makes Node start sooner: compiled code is shared, and no certificates are read for hosts that no test reaches. */
export const QUICK_START = {
  NODE_COMPILE_CACHE: fromRoot("node_modules/.cache/compiled"),
  NODE_EXTRA_CA_CERTS: "",
};

/** V8's flags. Code that runs for seconds spends more on optimising than that saves, so only the hottest is optimised. */
export const OPTIMISE_LATE = [
  "--invocation-count-for-maglev=10000",
  "--invocation-count-for-turbofan=50000",
  "--wasm-tiering-budget=500000000",
];
