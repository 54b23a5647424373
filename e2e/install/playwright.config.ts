import { defineConfig } from "@playwright/test";
import config from "../../playwright.config.ts";

export default defineConfig(config, { testDir: ".", testMatch: "*.install.ts", fullyParallel: true, timeout: 900_000 });
