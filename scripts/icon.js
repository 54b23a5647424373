import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fromRoot } from "./paths.js";

/** Draws the bitmap from which electron-builder makes each system's icon. */
export async function renderIcon() {
  // Imported late: on a fresh clone this file is loaded before the package is installed.
  const { default: loadVips } = await import("wasm-vips");
  const vips = await loadVips({ dynamicLibraries: ["vips-resvg.wasm"] });
  const drawing = vips.Image.svgloadBuffer(readFileSync(fromRoot("build/icon.svg")));
  mkdirSync(fromRoot("dist"), { recursive: true });
  writeFileSync(fromRoot("dist/icon.png"), drawing.pngsaveBuffer());
  vips.shutdown();
}
