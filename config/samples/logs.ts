import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { matchesWords, READ_ONLY, textReply } from "./common.ts";
import { februaryDeliveryLog } from "./data/february.ts";
import { LEVELS, type LogLine, logLines, SERVICES } from "./data/log-lines.ts";

const time = z.iso.datetime({ offset: true });

const searchSchema = z.object({
  query: z.string().describe('Words that a line must all hold, such as "checkout 500". Empty matches every line.'),
  service: z.enum(Object.keys(SERVICES)).optional(),
  level: z.enum(LEVELS).optional().describe("The lowest level to include"),
  since: time.optional().describe("The earliest time, such as 2026-03-10T09:00:00Z"),
  until: time.optional().describe("The latest time"),
  limit: z.int().min(1).max(200).optional().describe("How many of the latest matches to return; 20 by default"),
});

function format({ time, level, service, message }: LogLine): string {
  return `${time} ${level.toUpperCase()} ${service} ${message}`;
}

function search({ query, service, level = "info", since, until, limit = 20 }: z.infer<typeof searchSchema>): string {
  const found = logLines
    .filter((line) => !service || line.service === service)
    .filter((line) => LEVELS.indexOf(line.level) >= LEVELS.indexOf(level))
    .filter((line) => !since || Date.parse(line.time) >= Date.parse(since))
    .filter((line) => !until || Date.parse(line.time) <= Date.parse(until))
    .map(format)
    .filter((line) => matchesWords(line, query));
  if (found.length === 0) return `No line matches. The logs run from ${logLines[0]?.time} to ${logLines.at(-1)?.time}.`;
  const heading = found.length > limit ? [`The latest ${limit} of ${found.length} matching lines:`] : [];
  return [...heading, ...found.slice(-limit)].join("\n");
}

function describeService([service, purpose]: [string, string]): string {
  const lines = logLines.filter((line) => line.service === service);
  const counts = LEVELS.map((level) => `${lines.filter((line) => line.level === level).length} ${level}`);
  return `${service}: ${purpose} (${counts.join(", ")})`;
}

serveStdio(() => {
  const server = new McpServer({ name: "logs", title: "Sample service logs", version: "1.0.0" });

  server.registerTool(
    "search_logs",
    {
      title: "Search logs",
      description: "Searches the logs of the shop's services and returns the matching lines, oldest first.",
      inputSchema: searchSchema,
      annotations: READ_ONLY,
    },
    (filters) => textReply(search(filters)),
  );

  server.registerTool(
    "list_services",
    {
      title: "List services",
      description: "Lists the services that write logs, with how many lines each has at every level.",
      annotations: READ_ONLY,
    },
    () => textReply(Object.entries(SERVICES).map(describeService).join("\n")),
  );

  server.registerTool(
    "get_delivery_log",
    {
      title: "Get the delivery log",
      description: "Returns the parcel carriers' archived events for February's orders, as 8 MB of text.",
      annotations: READ_ONLY,
    },
    () => textReply(februaryDeliveryLog()),
  );

  return server;
});
