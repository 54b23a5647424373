import { Braces } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../button.tsx";

export function RawJsonButton({ isRaw, ...rest }: { isRaw: boolean; className?: string; onClick(): void }): ReactNode {
  return (
    <Button {...rest} variant="quiet" icon={Braces} aria-pressed={isRaw}>
      Raw JSON
    </Button>
  );
}
