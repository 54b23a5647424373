// Preloaded into the engine's process. Its threads spin while they wait for each other, so beside other tests two
// take many times as long as one.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";

os.availableParallelism = () => 1;
syncBuiltinESMExports();
