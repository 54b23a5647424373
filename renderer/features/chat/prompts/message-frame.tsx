import "./prompts.css";
import { Bot, SquareSlash } from "lucide-react";
import type { ReactNode } from "react";
import type { PromptMessage } from "../../../../shared/catalogue.ts";

interface PromptMessageFrameProps {
  speaker: PromptMessage["role"];
  origin?: ReactNode;
  children: ReactNode;
}

/** A server wrote these words, so the frame says whose they will seem to be. */
export function PromptMessageFrame({ speaker, origin, children }: PromptMessageFrameProps): ReactNode {
  return (
    <figure className="prompt-message" data-speaker={speaker}>
      <figcaption className="row section-title">
        {speaker === "user" ? <SquareSlash /> : <Bot />}
        <span>{speaker === "user" ? "As you" : "As the model"}</span>
        {origin && <span className="truncate push">{origin}</span>}
      </figcaption>
      {children}
    </figure>
  );
}
