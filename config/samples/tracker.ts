import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { matchesWords, READ_ONLY, textReply } from "./common.ts";
import { type Comment, type Issue, issues } from "./data/issues.ts";

const dataFolder = process.env.SAMPLE_DATA;
const issueId = z.string().describe("An issue's id, such as ENG-101");

function findIssue(id: string): Issue {
  const issue = issues.find((candidate) => candidate.id === id.trim().toUpperCase());
  if (!issue) throw new Error(`There is no issue "${id}". The issues are ${issues.map(({ id }) => id).join(", ")}.`);
  return issue;
}

// One line per comment, only ever appended, so several copies of this server can share the folder.
function commentsFile(folder: string, issue: Issue): string {
  return join(folder, `${issue.id}.jsonl`);
}

function savedComments(issue: Issue): Comment[] {
  const file = dataFolder && commentsFile(dataFolder, issue);
  if (!file || !existsSync(file)) return [];
  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean);
  try {
    return lines.map((line) => JSON.parse(line));
  } catch (cause) {
    throw new Error(`${file} is damaged. Delete it to reset the comments on ${issue.id}.`, { cause });
  }
}

function saveComment(issue: Issue, body: string): void {
  if (!dataFolder) throw new Error("Comments cannot be saved: set SAMPLE_DATA to the folder that should hold them.");
  const comment: Comment = { author: "You", createdAt: new Date().toISOString(), body };
  mkdirSync(dataFolder, { recursive: true });
  appendFileSync(commentsFile(dataFolder, issue), `${JSON.stringify(comment)}\n`);
}

function attachments(issue: Issue): string[] {
  const folder = dataFolder && join(dataFolder, issue.id);
  return folder && existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

function attach(issue: Issue, name: string, content: string): string {
  if (!dataFolder) throw new Error("Files cannot be saved: set SAMPLE_DATA to the folder that should hold them.");
  const path = join(dataFolder, issue.id, name);
  if (existsSync(path)) throw new Error(`${issue.id} already has a file named ${name}. Choose another name.`);
  mkdirSync(join(dataFolder, issue.id), { recursive: true });
  writeFileSync(path, content, { flag: "wx" });
  return path;
}

function headline({ id, title, status, priority }: Issue): string {
  return `${id}: ${title} (${status}, ${priority} priority)`;
}

function fullText(issue: Issue): string {
  const comments = [...issue.comments, ...savedComments(issue)];
  return [
    `${headline(issue)}\nTeam: ${issue.team}\nOpened: ${issue.createdAt}`,
    issue.description,
    ...comments.map(({ author, createdAt, body }) => `Comment by ${author} at ${createdAt}:\n${body}`),
    ...attachments(issue).map((path) => `Attached: ${path}`),
  ].join("\n\n");
}

serveStdio(() => {
  const server = new McpServer({ name: "tracker", title: "Sample issue tracker", version: "1.0.0" });

  server.registerTool(
    "get_issue",
    {
      title: "Get an issue",
      description: "Returns one issue with its description and comments.",
      inputSchema: z.object({ id: issueId }),
      annotations: READ_ONLY,
    },
    ({ id }) => textReply(fullText(findIssue(id))),
  );

  server.registerTool(
    "search_issues",
    {
      title: "Search issues",
      description: "Lists the issues whose title, description or comments hold every word of the query.",
      inputSchema: z.object({ query: z.string().describe("Words to look for. Leave it empty to list every issue.") }),
      annotations: READ_ONLY,
    },
    ({ query }) => {
      const found = issues.filter((issue) => matchesWords(fullText(issue), query));
      return textReply(found.map(headline).join("\n") || `No issue matches "${query}". Try fewer words.`);
    },
  );

  server.registerTool(
    "add_comment",
    {
      title: "Comment on an issue",
      description: "Adds a comment to an issue. It cannot be edited or removed afterwards.",
      inputSchema: z.object({ id: issueId, body: z.string().trim().min(1).max(20_000).describe("The comment's text") }),
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
    },
    ({ id, body }) => {
      const issue = findIssue(id);
      saveComment(issue, body);
      return textReply(`Added a comment to ${issue.id}.`);
    },
  );

  server.registerTool(
    "attach_file",
    {
      title: "Attach a file to an issue",
      description: "Saves a new text file with an issue.",
      inputSchema: z.object({
        id: issueId,
        name: z
          .string()
          .regex(/^\w[\w.-]{0,99}$/)
          .describe("Such as late.csv"),
        content: z.string(),
      }),
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
    },
    ({ id, name, content }) => textReply(`Saved as ${attach(findIssue(id), name, content)}`),
  );

  return server;
});
