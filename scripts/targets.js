import { readFileSync } from "node:fs";
import { fromRoot, root } from "./paths.js";
import { pictureFrames } from "./picture-frames.js";

/**
 * @typedef {object} Target
 * @property {string[]} sources The files and folders whose changes call for a new build.
 * @property {string} folder Where in dist/ the output goes.
 * @property {import("vite").InlineConfig} config
 */

const manifest = JSON.parse(readFileSync(fromRoot("package.json"), "utf8"));
const unbundled = ["electron", ...Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })];
/** What officeparser would load to read PDFs and scans or to write PDFs, which Foyer never asks of it. */
const neverLoaded = ["tesseract.js", "puppeteer", "pdf-lib", "@pdf-lib/fontkit"];

/**
 * @param {Record<string, string>} entries Output names and their source files.
 * @param {{ format?: "es" | "cjs", target?: string, groups?: import("vite").Rolldown.CodeSplittingGroup[] }} [options]
 * @returns {import("vite").InlineConfig}
 */
function nodeBundle(entries, { format = "es", target = "node24", groups = [] } = {}) {
  const extension = format === "es" ? "js" : "cjs";
  return {
    configFile: false,
    root,
    ssr: { noExternal: true, external: [...unbundled, ...neverLoaded] },
    // The UMD build loads its parts through a `require` that no bundler can follow.
    resolve: { alias: [{ find: /^jsonc-parser$/, replacement: "jsonc-parser/lib/esm/main.js" }] },
    build: {
      ssr: true,
      target,
      rolldownOptions: {
        input: Object.fromEntries(Object.entries(entries).map(([name, file]) => [name, fromRoot(file)])),
        // It reports circles within the cloud providers' packages.
        checks: { ineffectiveChunkOptimization: false },
        // Flat, so that `import.meta.dirname` is the same folder whichever chunk a module lands in.
        output: {
          format,
          // electron/code-cache.ts runs chunks as plain scripts, which cannot import.
          dynamicImportInCjs: false,
          strict: true,
          codeSplitting: { groups },
          // The names of functions and classes stay, for the stack traces in the log.
          minify: { mangle: { keepNames: true }, compress: false },
          entryFileNames: `[name].${extension}`,
          // A group's chunk is named after every entry that loads it, which can pass Windows' limit on a path.
          chunkFileNames: ({ name }) => `${name.split("~")[0]}-[hash].${extension}`,
        },
      },
    },
  };
}

/** @type {Record<string, Target>} */
export const appTargets = {
  electron: {
    sources: ["electron", "shared", "config"],
    folder: "electron",
    config: nodeBundle(
      { main: "electron/main.ts", cli: "electron/cli/main.ts" },
      {
        format: "cjs",
        // Left alone, the core comes in a hundred files, one for each set of the lazy parts that share some of it.
        groups: [
          { name: "boot", tags: ["$initial"], entriesAware: true, priority: 2 },
          { name: "start", test: /(start-app|open-window)\.ts$/, entriesAware: true, priority: 1 },
          { name: "core", test: /core[\\/]api[\\/]api\.ts$/ },
        ],
      },
    ),
  },
  // Apart, so that none loads the whole core for the little that it shares with it.
  workers: {
    sources: ["electron", "shared", "config"],
    folder: "electron",
    config: nodeBundle({
      "sandbox-keeper": "electron/core/mcp/sandbox/sandbox-keeper.ts",
      "media-worker": "electron/core/media/media-worker.ts",
      "outline-worker": "electron/core/context/outline-worker.ts",
      "index-worker": "electron/core/scope/folder/index-worker.ts",
      "sql-worker": "electron/core/compute/sql/sql-worker.ts",
      "table-worker": "electron/core/compute/sql/table-worker.ts",
      "script-worker": "electron/core/compute/script/script-worker.ts",
      "builtin-worker": "electron/core/models/builtin/builtin-worker.ts",
    }),
  },
  preload: {
    sources: ["electron", "shared"],
    folder: "electron",
    // A sandboxed preload script cannot be an ES module.
    config: nodeBundle({ preload: "electron/preload.ts" }, { format: "cjs" }),
  },
  samples: {
    sources: ["config/samples"],
    folder: "samples",
    config: nodeBundle({
      tracker: "config/samples/tracker.ts",
      orders: "config/samples/orders.ts",
      "orders-query": "config/samples/orders-query.ts",
      logs: "config/samples/logs.ts",
    }),
  },
  pictures: pictureFrames,
  renderer: {
    sources: ["renderer", "shared", "vite.config.ts"],
    folder: "renderer",
    config: { configFile: fromRoot("vite.config.ts") },
  },
};

const FIXTURES = ["modern", "legacy", "protocol", "staged", "odd", "views", "handbook", "tap", "loopback-only"];

/** @type {Record<string, Target>} */
export const targets = {
  ...appTargets,
  // Tests start these hundreds of times, and most of a start from source goes on finding the SDK's files.
  fixtures: {
    sources: ["e2e/fixtures", "e2e/faults/unruly.ts"],
    folder: "fixtures",
    config: nodeBundle(
      {
        ...Object.fromEntries(FIXTURES.map((name) => [name, `e2e/fixtures/${name}.ts`])),
        unruly: "e2e/faults/unruly.ts",
      },
      { target: "node20" },
    ),
  },
};
