import { useEffect, useRef, useState } from "react";
import { messageOf } from "../../../../shared/errors.ts";

interface Outcome {
  status: "waiting" | "succeeded" | "failed";
  text: string;
}

interface Probe {
  outcome: Outcome | null;
  /** `adopt` is called only if the answer still matters, and returns the words for a success. */
  run<T>(waiting: string, ask: () => Promise<T>, adopt: (answer: T) => string): Promise<void>;
  clear(): void;
}

/** Asks a provider something that may take minutes, so a later question or a change of `subject` overrides it. */
export function useProbe(subject: string): Probe {
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  const latest = useRef(0);

  function clear(): void {
    latest.current++;
    setOutcome(null);
  }

  // An answer holds only for the subject that it was asked about.
  useEffect(clear, [subject]);

  return {
    outcome,
    clear,
    async run(waiting, ask, adopt) {
      const turn = ++latest.current;
      setOutcome({ status: "waiting", text: waiting });
      try {
        const answer = await ask();
        if (turn === latest.current) setOutcome({ status: "succeeded", text: adopt(answer) });
      } catch (error) {
        if (turn === latest.current) setOutcome({ status: "failed", text: messageOf(error) });
      }
    },
  };
}
