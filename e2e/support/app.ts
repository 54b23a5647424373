import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { _electron, test as base, type ElectronApplication, expect, type Locator, type Page } from "@playwright/test";
import { electronRuntime } from "../../scripts/electron-runtime.js";
import { root } from "../../scripts/paths.js";
import { useOwnDisplay } from "./display.ts";
import { evaluateInOwnTasks } from "./evaluate.ts";
import { QUICK_START } from "./quick-start.ts";
import { resultsIn, type ScriptedModel, startScriptedModel } from "./scripted-model.ts";

export { expect };

/** An app that lives for seconds spends more on optimising than that saves, so in tests only the hottest code is. */
const OPTIMISE_LATE = [
  "--invocation-count-for-maglev=10000",
  "--invocation-count-for-turbofan=50000",
  "--wasm-tiering-budget=500000000",
  "--no-regexp-optimization",
];

interface LaunchOptions {
  servers?: object;
  settings?: object;
  /** Added to the environment that the app inherits. */
  env?: Record<string, string>;
}

/** The real app on a scratch home, with the moves that most specs share. */
export class Foyer {
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), "foyer-e2e-")));
  readonly home = join(this.scratch, "home");
  readonly serversFile = join(this.home, "servers.json");
  /** Exceptions that the window did not catch. Any of them fails the test. */
  readonly pageErrors: string[] = [];
  #running: { app: ElectronApplication; page: Page } | null = null;
  readonly #flags: string[];

  constructor(flags: string[] = []) {
    this.#flags = flags;
    mkdirSync(this.home);
  }

  get #current(): { app: ElectronApplication; page: Page } {
    if (!this.#running) throw new Error("Foyer is not running: call launch() first.");
    return this.#running;
  }

  get app(): ElectronApplication {
    return this.#current.app;
  }

  get page(): Page {
    return this.#current.page;
  }

  get composer(): Locator {
    // One is drawn before the core has started, and cannot send yet.
    return this.page.locator(".app[aria-busy=false]").getByRole("textbox", { name: "Message", exact: true });
  }

  get log(): Locator {
    return this.page.getByRole("log");
  }

  get approval(): Locator {
    return this.page.getByRole("dialog", { name: /^Approve/ });
  }

  /** The dialog of the one decision. */
  get group(): Locator {
    return this.page.getByRole("dialog", { name: "Let servers work together" });
  }

  /** A path in the scratch folder. */
  file(name: string): string {
    return join(this.scratch, name);
  }

  writeServers(mcpServers: object): void {
    writeFileSync(this.serversFile, JSON.stringify({ mcpServers }, null, 2));
  }

  readServersFile(): string {
    return readFileSync(this.serversFile, "utf8");
  }

  writeSettings(settings: object): void {
    writeFileSync(join(this.home, "settings.json"), JSON.stringify(settings, null, 2));
  }

  async launch({ servers, settings, env: extraEnv }: LaunchOptions = {}): Promise<void> {
    if (servers) this.writeServers(servers);
    if (settings) this.writeSettings(settings);
    const { executable, flags } = electronRuntime();
    // Foyer runs the login shell, whose profile may be slow or hold keys. macOS needs the real home for its keychain.
    const user = process.platform === "linux" ? { HOME: this.scratch } : {};
    const env = { ...process.env, ...QUICK_START, ...user, ...extraEnv, FOYER_HOME: this.home };
    const app = await _electron.launch({ executablePath: executable, args: [...flags, ...this.#flags, root], env });
    this.#running = { app: evaluateInOwnTasks(app), page: await app.firstWindow() };
    this.page.on("pageerror", (error) => this.pageErrors.push(error.message));
    await expect(this.composer).toBeVisible();
  }

  async quit(): Promise<void> {
    const app = this.#running?.app;
    this.#running = null;
    await app?.close();
  }

  /** Ends the main process with no chance to clean up. */
  async crash(): Promise<void> {
    const child = this.app.process();
    this.#running = null;
    child.kill("SIGKILL");
    await once(child, "exit");
  }

  async resize(width: number, height: number): Promise<void> {
    await this.app.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]?.setContentSize(size.width, size.height),
      { width, height },
    );
    await this.page.waitForFunction((wanted) => window.innerWidth === wanted, width);
  }

  button(name: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  /** One call's part of the approval dialog. */
  card(server: string, tool: string): Locator {
    return this.approval.getByRole("group", { name: `${server} ${tool}`, exact: true });
  }

  /** A server's row in the Servers view. */
  serverRow(name: string): Locator {
    return this.button(new RegExp(`^${name} `), this.page.getByRole("list", { name: "Servers" }));
  }

  /** A call's line in the conversation. */
  callLine(tool: string): Locator {
    return this.log
      .getByRole("button", { name: new RegExp(`(^| )${tool} `) })
      .and(this.log.locator(":not(.fold-line)"));
  }

  /** The lines that stand for several finished calls. */
  get folds(): Locator {
    return this.log.locator(".fold-line");
  }

  /** Opens every fold, so that `callLine` finds the calls in them. */
  async unfold(): Promise<void> {
    await expect(this.folds.first()).toBeVisible();
    for (const fold of await this.folds.all())
      if ((await fold.getAttribute("aria-expanded")) === "false") await fold.click();
  }

  async show(view: "Servers" | "Settings" | "New chat"): Promise<void> {
    await this.button(new RegExp(`^${view}`), this.page.getByRole("navigation")).click();
  }

  async send(text: string): Promise<void> {
    await this.composer.fill(text);
    await this.composer.press("Enter");
    await expect(this.composer).toHaveValue("");
  }

  /** Waits for a turn to end with these words. */
  async answered(text: string): Promise<void> {
    await expect(this.log).toContainText(text);
    await expect(this.button("Stop")).toBeHidden();
  }

  /** Takes the one decision as it is proposed. */
  async decideOnce(): Promise<void> {
    await this.button("Decide once…").click();
    await this.button("Confirm", this.group).click();
  }

  /** Has `answer` deal with each card until the turn ends with `text`, and gives the cards' names. */
  async answerAll(text: string, answer: (card: string) => Promise<void>): Promise<string[]> {
    const names: string[] = [];
    const end = this.log.getByText(text);
    for (;;) {
      await expect(this.approval.or(end)).toBeVisible({ timeout: 60_000 });
      if (await end.isVisible()) return names;
      const card = await this.approval.getByRole("group").first().elementHandle();
      const name = (await card?.getAttribute("aria-label")) ?? "";
      names.push(name);
      await answer(name);
      await card?.waitForElementState("hidden");
    }
  }

  async serversReady(count: number): Promise<void> {
    await expect(this.button(`Servers ${count} ready`)).toBeVisible();
  }
}

/** The tool results in the model's latest request, oldest first. */
export function toolResults(model: ScriptedModel): string[] {
  return resultsIn(model.requests.at(-1));
}

interface Fixtures {
  foyer: Foyer;
  model: ScriptedModel;
  /** Registers something to undo once the app has quit. */
  afterwards: (cleanup: () => unknown) => void;
}

export const test = base.extend<Fixtures, { display: undefined }>({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const close = process.platform === "linux" ? await useOwnDisplay() : undefined;
      await use(undefined);
      await close?.();
    },
    { scope: "worker", auto: true },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  afterwards: async ({}, use) => {
    const cleanups: (() => unknown)[] = [];
    await use((cleanup) => cleanups.unshift(cleanup));
    for (const cleanup of cleanups) await cleanup();
  },
  model: async ({ afterwards }, use) => {
    const model = await startScriptedModel();
    afterwards(model.close);
    await use(model);
    expect(model.refusals, "requests that a real provider would refuse").toEqual([]);
  },
  foyer: async ({ afterwards }, use, testInfo) => {
    const foyer = new Foyer([`--js-flags=${OPTIMISE_LATE.join(" ")}`]);
    afterwards(() => rmSync(foyer.scratch, { recursive: true, force: true, maxRetries: 5 }));
    await use(foyer);
    if (testInfo.status !== testInfo.expectedStatus) {
      // The app may be the very thing that is gone.
      await Promise.resolve()
        .then(() => foyer.page.screenshot({ path: testInfo.outputPath("window.png") }))
        .catch(() => {});
    }
    await foyer.quit();
    expect(foyer.pageErrors).toEqual([]);
  },
});
