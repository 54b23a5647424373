import type { ReactNode } from "react";
import type { Usage } from "../../shared/chat.ts";
import { shortModelName } from "../models/model-name.ts";
import { formatCount, plural } from "../ui/format.ts";

export function UsageNote({ model, usage }: { model: string | null; usage: Usage }): ReactNode {
  const { input, output, cacheRead } = usage;
  // Some servers count nothing.
  if (input + output === 0) return null;
  const cached = cacheRead > 0 ? ` (${formatCount(cacheRead)} cached)` : "";
  return (
    <span className="hint truncate answer-usage" title="For the request that gave this answer">
      {model && `${shortModelName(model)} · `}
      {plural(input, "token")} in{cached}, {formatCount(output)} out
    </span>
  );
}
