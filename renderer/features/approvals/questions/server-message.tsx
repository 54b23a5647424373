import type { ReactNode } from "react";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { TextInPortions } from "../../../ui/portions.tsx";

/** Plain text, so that no address in it can be clicked. */
export function ServerMessage({ text }: { text: string }): ReactNode {
  return (
    <p className="wrap question-message" dir="auto">
      <TextInPortions text={revealHidden(text.trim())} />
    </p>
  );
}
