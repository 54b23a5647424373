import type { Decider } from "../../../shared/call.ts";

export interface Situation {
  server: string;
  tool: string;
  /** The person chose "Allow for this chat" for the tool as it is now defined. */
  hasChatGrant: boolean;
  /** The running command's `--allow` patterns. */
  allowed: string[];
  /** The same call was sent before in this chat, and no one saw how it ended. */
  repeatsUnknownOutcome: boolean;
}

export type Ruling = { action: "allow"; decidedBy: Decider; reason: string } | { action: "ask"; reason: string };

/** Only `*` is special. It takes no regular expression, so no pattern can be slow. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** The last slash divides, since a server's name may hold one. */
function covers(pattern: string, { server, tool }: Situation): boolean {
  const slash = pattern.lastIndexOf("/");
  if (pattern === "*" || pattern === `${server}/${tool}`) return true;
  return (
    slash >= 0 && matchesWildcard(pattern.slice(0, slash), server) && matchesWildcard(pattern.slice(slash + 1), tool)
  );
}

export function decide(situation: Situation): Ruling {
  if (situation.repeatsUnknownOutcome) {
    return {
      action: "ask",
      reason: "The same call was sent before and its outcome is unknown. Running it again may repeat its effect.",
    };
  }
  if (situation.hasChatGrant)
    return { action: "allow", decidedBy: "chat_grant", reason: "You allowed this tool for this chat." };
  const pattern = situation.allowed.find((it) => covers(it, situation));
  if (pattern) return { action: "allow", decidedBy: "allow_flag", reason: `Allowed by --allow ${pattern}.` };
  return { action: "ask", reason: "" };
}
