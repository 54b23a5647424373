// The suite starts a client for every scenario at once, and some scenarios time theirs. So they take turns.
import { withLock } from "../../electron/core/store/file-lock.ts";

await withLock(process.env.CONFORMANCE_LOCK ?? "", () => import("./scenario.ts"));
