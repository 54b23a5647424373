import { useEffect } from "react";
import { create } from "zustand";
import type { SecretsStatus } from "../../../shared/settings.ts";
import { request } from "../../bridge/request.ts";
import { reportFailure } from "../toasts.tsx";

const useSecrets = create<{ status: SecretsStatus | null }>(() => ({ status: null }));

async function refreshStatus(): Promise<void> {
  useSecrets.setState({ status: await request("secrets.status", {}) });
}

/** Null until known. Asked again on every mount, because a keychain can be started or unlocked at any time. */
export function useSecretsStatus(): SecretsStatus | null {
  useEffect(() => {
    refreshStatus().catch(reportFailure);
  }, []);
  return useSecrets((state) => state.status);
}

export function hasNoStore({ keychainProblem, usesFile }: SecretsStatus): boolean {
  return keychainProblem !== null && !usesFile;
}

export async function chooseSecretsFile(): Promise<void> {
  await request("secrets.useFile", {});
  await refreshStatus();
}
