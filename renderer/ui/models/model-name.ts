/** The id within `PROVIDER/ID`, or null when the model is another provider's. */
export function modelIdAt(provider: string, model: string | null): string | null {
  return model?.startsWith(`${provider}/`) ? model.slice(provider.length + 1) : null;
}

/** A GGUF file goes by its name, because its folders would push that out of sight. */
export function shortModelName(model: string): string {
  return model.replace(/\/.*[/\\](?=[^/\\]+\.gguf$)/i, "/");
}
