// The child process. It holds one chat's tables in memory, and writes no file.
import { messageOf } from "../../../../shared/errors.ts";
import { Database } from "./database.ts";
import { outOfMemory, SqlError, type SqlLimits, type SqlReply, type SqlRequest } from "./protocol.ts";

const WATCH_MS = 50;
/** What the process may hold beside what DuckDB counts. */
const HEADROOM_MB = 512;

const [storePath = "", limitsJson = ""] = process.argv.slice(2);
const limits: SqlLimits = JSON.parse(limitsJson);
const database = new Database(storePath, limits);

function reply(message: SqlReply): void {
  process.send?.(message);
}

/** DuckDB does not count all that it allocates, such as one huge string or list. */
function watchMemory(): NodeJS.Timeout {
  const most = Math.max(process.memoryUsage.rss(), limits.memoryMb * 2 ** 20) + HEADROOM_MB * 2 ** 20;
  return setInterval(() => {
    if (process.memoryUsage.rss() > most) reply({ failure: outOfMemory(limits), isLast: true });
  }, WATCH_MS);
}

process.on("message", async (request: SqlRequest) => {
  let watch: NodeJS.Timeout | undefined;
  try {
    const loaded = await database.load(request.tables);
    watch = watchMemory();
    reply({ answer: await database.query(request), loaded });
  } catch (error) {
    const failure = messageOf(error);
    reply(error instanceof SqlError ? { failure } : { failure: `The SQL engine failed: ${failure}`, isLast: true });
  } finally {
    clearInterval(watch);
  }
});

// Ctrl+C reaches all of a terminal's processes. Foyer stops the query, and must not take this for a crash.
process.on("SIGINT", () => {});

// An ordinary exit would wait for a query that is running.
const die = (): unknown => process.kill(process.pid, "SIGKILL");
process.on("disconnect", die);
if (!process.connected) die();
