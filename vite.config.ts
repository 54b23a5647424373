import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// The renderer. The Node bundles are described in scripts/targets.js.
export default defineConfig({
  root: join(import.meta.dirname, "renderer"),
  base: "./",
  publicDir: false,
  plugins: [react()],
  server: { host: "127.0.0.1" },
  build: {
    target: "chrome146",
    // The content security policy allows files from the app's own origin, not data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // Chunks are read from disk, so Vite's limit for downloads is too strict.
    chunkSizeWarningLimit: 1_000,
    reportCompressedSize: false,
  },
});
