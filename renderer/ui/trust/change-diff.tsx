import "./changes.css";
import type { ReactNode } from "react";
import type { Change } from "../../../shared/trust.ts";
import { TextDiff } from "../diff/diff.tsx";

export function ChangeDiff({ change: { before, after } }: { change: Change }): ReactNode {
  return <TextDiff before={before ?? ""} after={after} />;
}
