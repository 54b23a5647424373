import type { ServerFailure } from "../../../../shared/server.ts";
import { SETUP_FAILED } from "./plan.ts";

type Diagnosis = Omit<ServerFailure, "stderr">;

const NO_NAMESPACES =
  "The system must let bubblewrap create user namespaces. On Ubuntu 24.04 and later, add an AppArmor profile that " +
  "grants it `userns`; in a container, allow them there.";

/** Blames the sandbox when it could not be made, and otherwise points to it as a likely cause. */
export function withSandboxAdvice(diagnosis: Diagnosis, output: string[]): Diagnosis {
  const complaint = output.find(
    (line) => line.startsWith(SETUP_FAILED) || /^(bwrap|apply-seccomp|sandbox-exec): /.test(line),
  );
  if (complaint) {
    const isForbidden = /namespace|uid.map|setgroups|not permitted|permission denied/i.test(complaint);
    const fix = isForbidden ? NO_NAMESPACES : 'Correct what it names, or the entry\'s "sandbox".';
    return {
      step: "command",
      reason: `The server was not started. ${SETUP_FAILED}${complaint.replace(SETUP_FAILED, "")}`,
      fix,
    };
  }
  const advice =
    "It runs in a sandbox, so first check that this lists its script, its working folder, and any registry that it " +
    "installs from.";
  return { ...diagnosis, fix: `${advice} ${diagnosis.fix}` };
}
