import type { Edit } from "../core/config/edits.ts";
import { keysIn, providerFrom, removeProvider, saveProvider } from "../core/config/provider-forms.ts";
import type { Host } from "../core/host.ts";
import type { Handlers } from "./handlers.ts";

export function settingsHandlers({
  files,
  secrets,
  variables,
  models,
  homeSecrets,
}: Host): Handlers<"settings" | "models" | "secrets"> {
  const { settings } = files;
  return {
    "settings.saveProvider": (form) => saveProvider(settings, secrets, form),
    "settings.removeProvider": ({ name }) => removeProvider(settings, secrets, name),
    "settings.update": (changes) =>
      settings.edit(() =>
        Object.entries(changes).flatMap(([key, value]): Edit[] =>
          value === undefined ? [] : [[[key], value || undefined]],
        ),
      ),
    "settings.setPrice": ({ model, price }) => settings.edit(() => [[["prices", model], price ?? undefined]]),
    "settings.foundKeys": async () => keysIn(await variables.environment()),
    "models.preload": ({ model }) => models.preload(model),
    "models.list": (form) => models.list(form.name, providerFrom(settings.value, form)),
    "models.test": (form) => models.test(form.name, providerFrom(settings.value, form), form.model),
    "secrets.status": () => secrets.status(),
    "secrets.useFile": () => secrets.chooseFile(),
    "secrets.list": () => homeSecrets.list(),
    "secrets.set": ({ name, value }) => homeSecrets.set(name, value),
    "secrets.remove": ({ name }) => homeSecrets.remove(name),
  };
}
