import { type ReactNode, useEffect, useReducer } from "react";

/** "in 12 s", then "now". */
export function Countdown({ to }: { to: number }): ReactNode {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((to - Date.now()) / 1_000);
  return <span aria-live="off">{seconds > 0 ? `in ${seconds} s` : "now"}</span>;
}
