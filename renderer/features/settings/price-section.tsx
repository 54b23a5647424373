import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Price } from "../../../shared/context.ts";
import { request } from "../../bridge/request.ts";
import { usePriceToEdit } from "../../state/navigation.ts";
import { useSettings } from "../../state/settings.ts";
import { Button } from "../../ui/button.tsx";
import { Field } from "../../ui/field.tsx";
import { reportFailure } from "../../ui/toasts.tsx";
import { SettingsForm, SettingsSection } from "./settings-form.tsx";

const RATES: { key: keyof Price; label: string; isOptional?: true }[] = [
  { key: "input", label: "Input" },
  { key: "output", label: "Output" },
  { key: "cacheRead", label: "Cache read", isOptional: true },
  { key: "cacheWrite", label: "Cache write", isOptional: true },
];

function PriceForm({ initialModel, onSaved }: { initialModel: string; onSaved(): void }): ReactNode {
  const { prices, providers } = useSettings();
  const [model, setModel] = useState(initialModel);
  const [entries, setEntries] = useState<Partial<Record<keyof Price, string | number>>>({ ...prices[initialModel] });
  const firstRate = useRef<HTMLInputElement>(null);
  useEffect(() => {
    firstRate.current?.focus();
    firstRate.current?.form?.scrollIntoView({ block: "nearest" });
  }, []);

  async function save(): Promise<void> {
    const named = model.trim();
    if (!providers.some(({ name }) => named.startsWith(`${name}/`) && named !== `${name}/`))
      throw new Error("Write the model as one of your providers' names, a slash, then the model's id.");
    const rate = (key: keyof Price): number | undefined =>
      (entries[key] ?? "") === "" ? undefined : Number(entries[key]);
    const [input, output] = [Number(entries.input), Number(entries.output)];
    const price = { input, output, cacheRead: rate("cacheRead"), cacheWrite: rate("cacheWrite") };
    await request("settings.setPrice", { model: named, price });
    onSaved();
  }

  return (
    <SettingsForm label="Price" onSave={save}>
      <div className="form-wide">
        <Field label="Model" hint="A provider's name, a slash, then the model's id.">
          {(control) => (
            <input
              {...control}
              className="input"
              required
              value={model}
              onChange={({ target }) => setModel(target.value)}
            />
          )}
        </Field>
      </div>
      {RATES.map(({ key, label, isOptional }) => (
        <Field key={key} label={label} aside="$ per million tokens">
          {(control) => (
            <input
              {...control}
              ref={key === "input" ? firstRate : undefined}
              className="input"
              type="number"
              min={0}
              step="any"
              required={!isOptional}
              placeholder={isOptional && "Same as input"}
              value={entries[key] ?? ""}
              onChange={({ target }) => setEntries({ ...entries, [key]: target.value })}
            />
          )}
        </Field>
      ))}
    </SettingsForm>
  );
}

function describe(price: Price): string {
  return RATES.flatMap(({ key, label }) => (price[key] === undefined ? [] : `${label} $${price[key]}`)).join(" · ");
}

export function PriceSection(): ReactNode {
  const { prices, model: defaultModel } = useSettings();
  const [edited, setEdited] = useState(usePriceToEdit.getState().model);
  const opener = useRef<HTMLButtonElement>(null);
  useEffect(() => usePriceToEdit.setState({ model: null }), []);

  function close(): void {
    setEdited(null);
    opener.current?.focus();
  }

  return (
    <SettingsSection
      title="Prices"
      summary="Foyer knows many models' list prices. Your own come first, and count from the next request."
    >
      <div className="form-card">
        {Object.entries(prices).map(([model, price]) => (
          <fieldset key={model} className="row form-card-row" aria-label={`Price of ${model}`}>
            <div className="form-card-text">
              <strong className="wrap">{model}</strong>
              <p className="hint">{describe(price)}, per million tokens</p>
            </div>
            <Button
              variant="quiet"
              onClick={() => request("settings.setPrice", { model, price: null }).then(close, reportFailure)}
            >
              Remove
            </Button>
            <Button onClick={() => setEdited(model)}>Edit</Button>
          </fieldset>
        ))}
        <div className="row form-card-row">
          <Button
            ref={opener}
            icon={edited === null ? Plus : undefined}
            onClick={() => setEdited(edited === null ? (defaultModel ?? "") : null)}
          >
            {edited === null ? "Add price" : "Cancel"}
          </Button>
        </div>
      </div>
      {edited !== null && <PriceForm key={edited} initialModel={edited} onSaved={close} />}
    </SettingsSection>
  );
}
