import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { request } from "../../bridge/request.ts";
import { reportFailure } from "../toasts.tsx";
import "./content.css";

/** What the model, a query and a citation call a result. */
export function ResultId({ id }: { id: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  return (
    <button
      type="button"
      className="result-id mono"
      aria-label={`${isCopied ? "Copied" : "Copy"} the id ${id}`}
      title="Copy this result's id"
      onClick={() => request("app.copy", { text: id }).then(() => setCopied(true), reportFailure)}
      onBlur={() => setCopied(false)}
      onPointerLeave={() => setCopied(false)}
    >
      {id}
      {isCopied ? <Check /> : <Copy />}
    </button>
  );
}
