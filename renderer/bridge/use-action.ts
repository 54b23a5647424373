import { useRef, useState } from "react";
import { messageOf } from "../../shared/errors.ts";

interface Action {
  isBusy: boolean;
  error: string | null;
  clearError(): void;
  /** Does nothing while an earlier run is under way. */
  run(work: () => Promise<unknown>): Promise<void>;
}

/** For something a person asks for whose failure is shown next to the control. */
export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const isRunning = useRef(false);

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setBusy(true);
    setError(null);
    try {
      await work();
    } catch (failure) {
      setError(messageOf(failure));
    } finally {
      isRunning.current = false;
      setBusy(false);
    }
  }

  return { isBusy, error, clearError: () => setError(null), run };
}
