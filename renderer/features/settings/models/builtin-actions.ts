import { useEffect, useState } from "react";
import type { BuiltinModel } from "../../../../shared/builtin.ts";
import { messageOf } from "../../../../shared/errors.ts";
import { onEvents } from "../../../bridge/events.ts";
import { request } from "../../../bridge/request.ts";
import type { Loaded } from "../../../bridge/use-loaded.ts";
import { useSettings } from "../../../state/settings.ts";
import { BUILTIN_PRESET, freeName } from "./presets.ts";

export function useBuiltinModels(): Loaded<BuiltinModel[]> {
  const [models, setModels] = useState<Loaded<BuiltinModel[]>>({ status: "loading" });
  useEffect(() => {
    // Each event holds the whole list, so the reply matters only until the first of them.
    const adoptFirst = (first: Loaded<BuiltinModel[]>): void =>
      setModels((known) => (known.status === "ready" ? known : first));
    request("builtin.list", {}).then(
      (value) => adoptFirst({ status: "ready", value }),
      (error) => adoptFirst({ status: "failed", error: messageOf(error) }),
    );
    return onEvents((events) => {
      for (const event of events) if (event.type === "builtin") setModels({ status: "ready", value: event.models });
    });
  }, []);
  return models;
}

/** The provider that runs built-in models, whether or not it is saved yet. */
export function builtinProvider(): { name: string; type: "builtin" } {
  const { providers } = useSettings.getState();
  const name = providers.find(({ type }) => type === "builtin")?.name ?? freeName(BUILTIN_PRESET.name, providers);
  return { name, type: "builtin" };
}

export async function makeDefault(model: string): Promise<void> {
  await request("settings.saveProvider", { ...builtinProvider(), model });
}

/** Goes on when the view is left. A finished model can be chosen in any chat, and is the default if there is none. */
export async function download(id: string): Promise<void> {
  // A failed download keeps its reason in its state, where the list shows it.
  await request("builtin.download", { id }).catch(() => {});
  const models = await request("builtin.list", {});
  if (models.find((model) => model.id === id)?.state.status !== "ready") return;
  if (useSettings.getState().model === null) await makeDefault(id);
  else await request("settings.saveProvider", builtinProvider());
}
