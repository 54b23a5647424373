import { isContainer, type Json } from "../../../shared/json.ts";
import { hasHidden } from "../../ui/visible-text.tsx";

/** Whether any key or text in a value has a character that a reader would miss. */
export function holdsHidden(value: Json): boolean {
  if (typeof value === "string") return hasHidden(value);
  if (!isContainer(value)) return false;
  return Object.entries(value).some(([key, item]) => hasHidden(key) || holdsHidden(item));
}
