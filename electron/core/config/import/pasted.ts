import { basename } from "node:path";
import { splitCommandLine } from "../command-line.ts";
import { parseEntry, parseServers } from "../servers-file.ts";
import { type FoundServer, serversInToml } from "./host-file.ts";
import { declaredInputs } from "./inputs.ts";

const GENERIC = /^(www|api|mcp|server|run|tool|dlx|exec|index|main|dist|build|stdio|latest|\d*)$/i;

function nameFromUrl(url: string): string {
  return (
    URL.parse(url)
      ?.hostname.split(".")
      .find((label) => !GENERIC.test(label)) ?? "server"
  );
}

/** `npx -y @scope/server-git@1.2` is "git". */
function nameFromCommand(command: string, args: string[]): string {
  const isRunner = /^(npx|pnpm|bunx|uvx?|pipx|node|deno|python3?|docker)$/.test(basename(command));
  const words = isRunner ? args.filter((arg) => !/^-|=|^[A-Z_]+$/.test(arg) && !GENERIC.test(arg)) : [];
  const pieces = (words[0] ?? command).replace(/(?<=.)[@:][^/\\]*$|\.\w+$/, "").split(/[/\\@]/);
  const cleaned = pieces.map((piece) => piece.replace(/^((mcp|server)[-_])+|([-_](mcp|server))+$/g, ""));
  return cleaned.findLast((piece) => !GENERIC.test(piece)) ?? "server";
}

function fromJson(text: string): FoundServer[] {
  const whole = text.startsWith('"') ? `{${text}\n}` : text;
  const named = parseServers(whole).servers;
  const inputs = declaredInputs(whole);
  if (named.length > 0) return named.map((server) => ({ ...server, inputs }));
  return parseServers(`{"mcpServers":{"":${whole}\n}}`).servers.map(({ parsed }) => {
    const { command = "", args = [], url } = "entry" in parsed ? parsed.entry : {};
    return { name: url ? nameFromUrl(url) : nameFromCommand(command, args), parsed };
  });
}

function fromCommandLine(line: string): FoundServer {
  const { command, args, env } = splitCommandLine(line.replace(/^\$ /, ""));
  if (args[0] === "mcp" && args[1] === "add") {
    throw new Error(
      `This adds a server to ${command}. Paste only the server's own address, or its command after "--".`,
    );
  }
  return { name: nameFromCommand(command, args), parsed: parseEntry({ command, args, env }) };
}

/** Reads what READMEs offer: JSON in any wrapping, TOML, an address or a command line. */
export function parsePasted(pasted: string): FoundServer[] {
  const text = pasted.replace(/^\s*```.*$/gm, "").trim();
  if (/^(\{|"[^"]*"\s*:|\/[/*])/.test(text)) return fromJson(text);
  if (text.startsWith("[mcp_servers")) return serversInToml(text);
  if (/^https?:\/\/\S+$/i.test(text)) return [{ name: nameFromUrl(text), parsed: parseEntry({ url: text }) }];
  return [fromCommandLine(text)];
}
