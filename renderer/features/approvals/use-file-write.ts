import { useEffect, useState } from "react";
import type { FileWrite } from "../../../shared/file-write.ts";
import { request } from "../../bridge/request.ts";
import { reportFailure } from "../../ui/toasts.tsx";

const POLL_MS = 1_000;

/** The file that a call would write, kept current while its card is open. */
export function useFileWrite(callId: string): { file: FileWrite | null; hasChanged: boolean } {
  const [state, setState] = useState<ReturnType<typeof useFileWrite>>({ file: null, hasChanged: false });
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isOpen = true;
    const look = async (knownVersion?: string): Promise<void> => {
      const file = await request("call.fileWrite", { callId, knownVersion });
      if (!isOpen || file === null) return;
      if (file !== "unchanged") setState({ file, hasChanged: knownVersion !== undefined });
      timer = setTimeout(lookSafely, POLL_MS, file === "unchanged" ? knownVersion : file.version);
    };
    const lookSafely = (version?: string): void => void look(version).catch((error) => isOpen && reportFailure(error));
    lookSafely();
    return () => {
      isOpen = false;
      clearTimeout(timer);
    };
  }, [callId]);
  return state;
}
