import type { ReactNode } from "react";
import type { Preferences } from "../../shared/ipc-desktop.ts";
import { IS_MAC } from "../commands/shortcut.ts";
import { SettingsSection } from "../settings/settings-form.tsx";
import { Field } from "../ui/field.tsx";
import { Switch } from "../ui/switch.tsx";
import { prefer, THEMES, toggleSpelling, usePreferences, ZOOMS } from "./preferences.ts";

export function Appearance(): ReactNode {
  const { theme, zoom, checksSpelling } = usePreferences();
  return (
    <SettingsSection title="Window" summary="These apply at once.">
      <div className="form-card">
        <div className="form-fields">
          <Field label="Theme">
            {(control) => (
              <select
                {...control}
                className="input"
                value={theme}
                onChange={({ target }) => prefer({ theme: target.value as Preferences["theme"] })}
              >
                {THEMES.map(([value, name]) => (
                  <option key={value} value={value}>
                    {name}
                  </option>
                ))}
              </select>
            )}
          </Field>
          <Field label="Zoom">
            {(control) => (
              <select
                {...control}
                className="input"
                value={zoom}
                onChange={({ target }) => prefer({ zoom: Number(target.value) })}
              >
                {ZOOMS.map((value) => (
                  <option key={value} value={value}>
                    {Math.round(value * 100)}%
                  </option>
                ))}
              </select>
            )}
          </Field>
        </div>
        <div className="row form-card-row">
          <div className="form-card-text">
            <p className="field-label">Check spelling</p>
            <p className="hint">
              {IS_MAC ? "With the system's dictionaries." : "Off until you ask, because it downloads a dictionary."}
            </p>
          </div>
          <Switch label="Check spelling" isOn={checksSpelling} onChange={toggleSpelling} />
        </div>
      </div>
    </SettingsSection>
  );
}
