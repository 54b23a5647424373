import type { Mermaid } from "mermaid";
import type * as Vega from "vega";
import type * as VegaLite from "vega-lite";

/** Their makers' own bundles, which the build copies as they are. Each defines a global. */
interface Libraries {
  vega: typeof Vega;
  vegaLite: typeof VegaLite;
  mermaid: Mermaid;
}

const FILES = { vega: "vega.min.js", vegaLite: "vega-lite.min.js", mermaid: "mermaid.min.js" };

export async function library<Name extends keyof Libraries>(name: Name): Promise<Libraries[Name]> {
  if (!Object.hasOwn(window, name)) {
    await new Promise((onload, reject) => {
      const onerror = (): void => reject(new Error(`Foyer's ${FILES[name]} could not be loaded.`));
      document.head.append(Object.assign(document.createElement("script"), { src: FILES[name], onload, onerror }));
    });
  }
  return Reflect.get(window, name);
}
