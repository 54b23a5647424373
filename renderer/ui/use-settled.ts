import { useEffect, useState } from "react";

const SETTLE_MS = 400;

/** False for a moment after the buttons have moved, so that a click aimed at what was there cannot land on them. */
export function useSettled(arrangement: string): boolean {
  const [settled, setSettled] = useState<string | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(arrangement), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [arrangement]);
  return settled === arrangement;
}
