import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { _electron, test as base, type ElectronApplication, expect, type Locator, type Page } from "@playwright/test";
import { electronRuntime } from "../../scripts/electron-runtime.js";
import { root } from "../../scripts/paths.js";
import { useOwnDisplay } from "./display.ts";
import { evaluateInOwnTasks } from "./evaluate.ts";
import { closeHome, openHome, SHARE_RENDERER } from "./next-home.ts";
import { OPTIMISE_LATE, QUICK_START } from "./quick-start.ts";
import { resultsIn, type ScriptedModel, startScriptedModel } from "./scripted-model.ts";

export { expect };

interface LaunchOptions {
  servers?: object;
  settings?: object;
  /** Added to the environment that the app inherits. */
  env?: Record<string, string>;
  /** Starts a process for this home alone, as a second launch needs. So does `env`. */
  isAlone?: boolean;
}

interface Running {
  app: ElectronApplication;
  page: Page;
  /** Whether the next test may have this process. */
  isReusable: boolean;
}

/** What a worker keeps from one test to the next. */
interface Kept {
  /** A process with no home open. */
  idle?: ElectronApplication;
  /** A process goes on using the profile in its first home, so these are removed last. */
  folders: string[];
}

/** The real app on a scratch home, with the moves that most specs share. */
export class Foyer {
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), "foyer-e2e-")));
  readonly home = join(this.scratch, "home");
  readonly serversFile = join(this.home, "servers.json");
  /** Exceptions that the window did not catch. Any of them fails the test. */
  readonly pageErrors: string[] = [];
  #running: Running | null = null;
  #hasLaunched = false;
  readonly #flags: string[];
  readonly #kept: Kept;

  constructor(flags: string[] = [], kept: Kept = { folders: [] }) {
    this.#flags = flags;
    this.#kept = kept;
    mkdirSync(this.home);
  }

  get #current(): Running {
    if (!this.#running) throw new Error("Foyer is not running: call launch() first.");
    return this.#running;
  }

  /** A test may change anything through this, so its process ends with it. */
  get app(): ElectronApplication {
    this.#current.isReusable = false;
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

  /** For what leaves no mark on the process once the window has closed. */
  get evaluate(): ElectronApplication["evaluate"] {
    return this.#current.app.evaluate;
  }

  /** A test's second launch is a restart, so it always starts a process. */
  async launch({ servers, settings, env: extraEnv, isAlone = Boolean(extraEnv) }: LaunchOptions = {}): Promise<void> {
    if (servers) this.writeServers(servers);
    if (settings) this.writeSettings(settings);
    // Foyer runs the login shell, whose profile may be slow or hold keys. macOS needs the real home for its keychain.
    const own = { ...(process.platform === "linux" && { HOME: this.scratch }), ...extraEnv, FOYER_HOME: this.home };
    const idle = isAlone || this.#hasLaunched ? undefined : this.#kept.idle;
    this.#hasLaunched = true;
    if (idle) {
      this.#kept.idle = undefined;
      this.#running = { app: idle, page: await openHome(idle, this.home, own), isReusable: true };
    } else {
      const { executable, flags } = electronRuntime();
      const env = { ...process.env, ...QUICK_START, ...own };
      const app = await _electron.launch({ executablePath: executable, args: [...flags, ...this.#flags, root], env });
      if (!isAlone) this.#kept.folders.push(this.scratch);
      this.#running = { app: evaluateInOwnTasks(app), page: await app.firstWindow(), isReusable: !isAlone };
    }
    this.page.on("pageerror", (error) => this.pageErrors.push(error.message));
    await expect(this.composer).toBeVisible();
  }

  async quit(): Promise<void> {
    const app = this.#running?.app;
    this.#running = null;
    await app?.close();
  }

  /** Like `quit`, but leaves the process to the next test if it can. */
  async handOn(): Promise<void> {
    if (!this.#running?.isReusable || this.#kept.idle) return this.quit();
    const { app } = this.#running;
    this.#running = null;
    await closeHome(app);
    this.#kept.idle = app;
  }

  /** Ends the main process with no chance to clean up. */
  async crash(): Promise<void> {
    const child = this.app.process();
    this.#running = null;
    child.kill("SIGKILL");
    await once(child, "exit");
  }

  async resize(width: number, height: number): Promise<void> {
    await this.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]?.setContentSize(size.width, size.height),
      { width, height },
    );
    await this.page.waitForFunction((wanted) => window.innerWidth === wanted, width);
  }

  /** Has the system's dialogs for opening and saving choose this file from now on. */
  async chooseFile(path: string): Promise<void> {
    await this.evaluate(({ dialog }, filePath) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
  }

  copiedText(): Promise<string> {
    return this.evaluate(({ clipboard }) => clipboard.readText());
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

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

export const test = base.extend<Fixtures, { display: undefined; kept: Kept }>({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const close = process.platform === "linux" ? await useOwnDisplay() : undefined;
      await use(undefined);
      await close?.();
    },
    { scope: "worker", auto: true },
  ],
  kept: [
    async ({ display: _ }, use) => {
      const kept: Kept = { folders: [] };
      await use(kept);
      await kept.idle?.close();
      kept.folders.forEach(remove);
    },
    { scope: "worker" },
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
  foyer: async ({ afterwards, kept }, use, testInfo) => {
    const foyer = new Foyer([`--js-flags=${OPTIMISE_LATE.join(" ")} --no-regexp-optimization`, SHARE_RENDERER], kept);
    afterwards(() => kept.folders.includes(foyer.scratch) || remove(foyer.scratch));
    await use(foyer);
    if (testInfo.status !== testInfo.expectedStatus) {
      // The app may be the very thing that is gone.
      await Promise.resolve()
        .then(() => foyer.page.screenshot({ path: testInfo.outputPath("window.png") }))
        .catch(() => {});
      await foyer.quit();
    }
    await foyer.handOn();
    expect(foyer.pageErrors).toEqual([]);
  },
});
