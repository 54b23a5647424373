import type { Estimate } from "../../../../shared/drafts.ts";
import { plural } from "../../../../shared/format.ts";

export function costOf({ tokens, images }: Estimate): string {
  return plural(tokens, "token") + (images > 0 ? ` and ${plural(images, "image")}` : "");
}
