import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { request } from "../bridge/request.ts";
import { IconButton } from "./button.tsx";
import { reportFailure } from "./toasts.tsx";

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  return (
    <IconButton
      className="copy-button"
      icon={isCopied ? Check : Copy}
      label={isCopied ? "Copied" : label}
      onClick={() => request("app.copy", { text }).then(() => setCopied(true), reportFailure)}
      onBlur={() => setCopied(false)}
      onPointerLeave={() => setCopied(false)}
    />
  );
}
