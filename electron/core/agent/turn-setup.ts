import type { Part } from "../../../shared/chat.ts";
import type { DownServer } from "../../../shared/server.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { Masker } from "../base/masker.ts";
import { offeredOwnTools } from "../calls/own-tools/own-tools.ts";
import type { Target } from "../context/history.ts";
import { fitted } from "../context/history.ts";
import type { BuiltPrefix, PrefixInputs } from "../context/prefix.ts";
import { buildPrefix, hasSql } from "../context/prefix.ts";
import { surroundings } from "../context/surroundings.ts";
import type { Servers } from "../mcp/connection/servers.ts";
import type { Model } from "../models/model.ts";
import type { Models } from "../models/models.ts";
import { requireOpen } from "../scope/bounds.ts";
import { readFolder } from "../scope/folder/agents-file.ts";
import type { Scope, Scopes } from "../scope/scope.ts";
import type { Skills } from "../skills/skills.ts";
import type { Store } from "../store/store.ts";
import type { Prefix, Turn } from "../store/turns.ts";
import type { ServerClaims } from "../trust/server-claims.ts";
import type { Run } from "./run.ts";

/** What a step works with. All but the scope stays the same for every request of a turn. */
export interface TurnSetup {
  turn: Turn & { model: string };
  prefix: Prefix;
  target: Target;
  model: Model;
  scope: Scope;
}

/** What a prefix takes from the disk. */
type FromDisk = Pick<PrefixInputs, "folder" | "skills">;

const TOO_LONG =
  "Your message is too long for the model's window, so the model got only its start and end. Attach the text as a file to let it search all of it.";

interface SetupServices {
  store: Store;
  servers: Servers;
  models: Models;
  claims: ServerClaims;
  scopes: Scopes;
  skills: Skills;
  masker: Masker;
}

/** Fixes the model, the system prompt and the tools on a turn's first step, and again if its project changes. */
export class TurnSetups {
  readonly #services: SetupServices;

  constructor(services: SetupServices) {
    this.#services = services;
  }

  async of(run: Run, scope: Scope): Promise<TurnSetup> {
    const { store, models, scopes } = this.#services;
    const { prefixId } = store.turns.current(run.chatId);
    if (prefixId !== run.prefix?.id)
      run.prefix = prefixId ? { id: prefixId, value: store.turns.prefix(prefixId) } : undefined;
    const fixed = run.prefix?.value;
    const prefix = fixed && fixed.project === projectId(scope) ? fixed : await this.#fixPrefix(run, scope);
    const turn = store.turns.current(run.chatId) as Turn & { model: string; prefixId: string };
    run.model ??= await models.open(turn.model, () => requireOpen(scopes.of(run.chatId), turn.model));
    const window = models.contextWindow(turn.model);
    const target = {
      window,
      hasSql: hasSql(prefix.tools),
      model: turn.model,
      prefixId: turn.prefixId,
      type: models.typeOf(turn.model),
    };
    return { turn, prefix, target, model: run.model, scope };
  }

  async #fixPrefix(run: Run, scope: Scope): Promise<Prefix> {
    const { store, servers, models, scopes } = this.#services;
    const { chatId, signal } = run;
    requireOpen(scope);
    const model = models.choose(scope.model);
    const [fromDisk] = await Promise.all([
      this.readFromDisk(scope),
      servers.prepare(signal, scope.switchedOff),
      models.refreshWindow(model, signal),
    ]);
    signal.throwIfAborted();
    if (scope.job) {
      const { prepareJobRun } = await import("./job-run.ts");
      await prepareJobRun(this.#services, run, scope, models.contextWindow(model));
    }
    // A scope can only switch off the servers that it knew of, and one may have been added during the wait.
    const { prefix, notices, down } = this.prefixFor(chatId, scopes.of(chatId), model, fromDisk);
    const head = store.messages.head(chatId);
    const isCut = (part: Part): boolean =>
      part.type === "text" && fitted(part.text, models.contextWindow(model)) !== part.text;
    if (head?.role === "user" && head.parts.some(isCut)) notices.push(TOO_LONG);
    const allNotices = new Set([...store.chats.get(chatId).notices, ...notices]);
    const turn = store.turns.current(chatId);
    store.transaction(() => {
      store.turns.fixPrefix(turn, model, prefix, [...allNotices]);
      store.turns.setDown(turn.id, down);
    });
    run.model = undefined;
    return prefix;
  }

  async readFromDisk(scope: Scope): Promise<FromDisk> {
    const path = scope.project?.folder;
    const [folder, skills] = await Promise.all([
      path ? readFolder(path, this.#services.masker) : undefined,
      this.#services.skills.catalogue(scope),
    ]);
    return { folder, skills };
  }

  /** With the servers as they are now. `hasAttachments` is for a message that is not stored yet. */
  prefixFor(
    chatId: string,
    scope: Scope,
    model: string,
    fromDisk: FromDisk = {},
    hasAttachments = false,
  ): BuiltPrefix & { toolCount: number; down: DownServer[] } {
    const { store, servers, models, claims } = this.#services;
    const catalogue = servers.catalogue(scope.switchedOff);
    const guides = catalogue.servers.map((server) => ({ server, instructions: claims.acceptedInstructions(server) }));
    const purposes = catalogue.servers.map((server) => ({ server, purpose: claims.acceptedPurpose(server) }));
    const type = models.typeOf(model);
    const built = buildPrefix({
      tools: catalogue.tools,
      ownTools: offeredOwnTools({ compute: type === "builtin" ? scope.builtinComputes : scope.compute }),
      guides: guides.filter(({ instructions }) => instructions),
      purposes: purposes.filter(({ purpose }) => purpose),
      type,
      window: models.contextWindow(model),
      mode: scope.toolMode,
      pinned: scope.pinnedTools,
      instructions: scope.instructions,
      ...fromDisk,
      hasStoredContent: hasAttachments || store.contents.existIn(chatId),
      surroundings: surroundings(),
    });
    const missing = (scope.project?.servers ?? [])
      .filter((name) => !servers.find(name))
      .map((name) => `The project's server "${name}" is not in servers.json.`);
    const unavailable = catalogue.down.map(({ server }) => servers.get(server).whyUnavailable());
    return {
      ...built,
      prefix: { ...built.prefix, project: projectId(scope) },
      notices: [...missing, ...unavailable, ...built.notices],
      toolCount: catalogue.tools.length,
      // Told that a server needs a sign-in, the model would end the run. Calling it parks the run instead.
      down: catalogue.down.filter(
        ({ server, status }) => !(scope.job && status === "needs_login" && catalogue.servers.includes(server)),
      ),
    };
  }
}

function projectId({ project }: Scope): string | undefined {
  return project ? fingerprint([project.name, project.servers]) : undefined;
}
