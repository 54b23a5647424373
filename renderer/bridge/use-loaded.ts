import { useEffect, useState } from "react";
import { messageOf } from "../../shared/errors.ts";

export type Loaded<T> = { status: "loading" } | { status: "ready"; value: T } | { status: "failed"; error: string };

/** Runs `load` whenever its identity changes. The last outcome stays until the next arrives; a null `load` resets it. */
export function useLoaded<T>(load: (() => Promise<T>) | null): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({ status: "loading" });
  useEffect(() => {
    if (!load) return;
    let isCurrent = true;
    load().then(
      (value) => isCurrent && setLoaded({ status: "ready", value }),
      (error) => isCurrent && setLoaded({ status: "failed", error: messageOf(error) }),
    );
    return () => {
      isCurrent = false;
    };
  }, [load]);
  if (!load && loaded.status !== "loading") setLoaded({ status: "loading" });
  return loaded;
}
