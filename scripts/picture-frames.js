import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fromRoot, root } from "./paths.js";

/** Their makers' bundles are copied, since bundling them again would slow every build. */
const LIBRARIES = ["vega/build/vega.min.js", "vega-lite/build/vega-lite.min.js", "mermaid/dist/mermaid.min.js"];

/** @type {import("vite").Plugin} */
const copyLibraries = {
  name: "copy-libraries",
  generateBundle() {
    for (const path of LIBRARIES)
      this.emitFile({ type: "asset", fileName: basename(path), source: readFileSync(fromRoot("node_modules", path)) });
  },
};

/** The build of what runs in the frames of charts, diagrams and previews. */
export const pictureFrames = {
  sources: ["renderer/ui/pictures", "shared", "scripts/picture-frames.js"],
  folder: "pictures",
  /** @type {import("vite").InlineConfig} */
  config: {
    configFile: false,
    root,
    publicDir: false,
    plugins: [copyLibraries],
    build: {
      target: "chrome146",
      modulePreload: false,
      reportCompressedSize: false,
      rolldownOptions: {
        input: fromRoot("renderer/ui/pictures/frame/main.ts"),
        // A frame without an origin cannot load modules.
        output: { format: "iife", entryFileNames: "frame.js" },
      },
    },
  },
};
