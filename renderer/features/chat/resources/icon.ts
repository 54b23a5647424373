import { FileImage, FileMusic, FileText, type LucideIcon } from "lucide-react";

export function resourceIcon(mimeType = ""): LucideIcon {
  if (mimeType.startsWith("image/")) return FileImage;
  return mimeType.startsWith("audio/") ? FileMusic : FileText;
}
