import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, resolve } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { fileURLToPath } from "node:url";
import { parseEnv } from "node:util";
import { messageOf } from "../../../../shared/errors.ts";
import { loadUndici } from "../../base/network.ts";
import { SECRET_NAME, secretsAmong, secretsInArguments } from "../../base/recognise-secrets.ts";
import { readText } from "../../base/text.ts";
import { type CommandLine, splitCommandLine } from "../../config/command-line.ts";
import { type Entry, transportOf } from "../../config/server-entry.ts";
import { expand, expandValues, VariableError, type VariableSources, withInputs } from "../../config/variables.ts";
import { StepError } from "../errors.ts";
import { type Command, findProgram } from "../programs.ts";
import type { Confinement } from "../sandbox/plan.ts";
import { launchIdentity } from "./identity.ts";
import { argumentsFor, readValueFile } from "./values.ts";

export interface LocalLaunch extends Command {
  type: "stdio";
  identity: string;
  confinement?: Confinement;
}

export interface RemoteLaunch {
  type: "http" | "sse";
  identity: string;
  url: URL;
  headers: Record<string, string>;
  oauth: NonNullable<Entry["oauth"]>;
}

/** An entry with its variables filled in. `identity` is its `launchIdentity`. */
export type Launch = LocalLaunch | RemoteLaunch;

type OnSecret = (secret: string) => void;

const INHERITED = [
  // Who and where the user is.
  "HOME|USER|LOGNAME|SHELL|TERM|PATH|TZ|LANG|LANGUAGE|LC_\\w+|TMPDIR|TMP|TEMP|XDG_\\w+|DISPLAY|WAYLAND_DISPLAY",
  "APPDATA|LOCALAPPDATA|HOMEDRIVE|HOMEPATH|USERNAME|USERPROFILE|SYSTEMDRIVE|SYSTEMROOT|WINDIR|COMSPEC|PATHEXT",
  "PROGRAMDATA|PROGRAMFILES.*|PROCESSOR_ARCHITECTURE",
  // How to reach the network.
  "(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE",
  // Where package runners and version managers keep their things.
  "NPM_CONFIG_(REGISTRY|CACHE|CAFILE|USERCONFIG)|(UV|PIP|MISE|ASDF)_\\w+|NVM_DIR|VOLTA_HOME|PYENV_ROOT|JAVA_HOME",
  "DOTNET_ROOT|GOPATH|GOPROXY|DOCKER_(HOST|CONTEXT|CONFIG)",
];
const IS_INHERITED = new RegExp(`^(${INHERITED.join("|")})$`, "i");

/** What a local server gets of Foyer's environment: enough to run, and no one's keys. */
function inheritedEnvironment(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(environment).filter(([name]) => IS_INHERITED.test(name) && !SECRET_NAME.test(name)),
  );
}

const SYSTEM_FOLDER = /^((\/usr(\/local)?)?\/(s?bin|games)|\/snap\/bin)$/;

/**
 * Reading the login shell is slow, so a command does it only when the program is not found, or when its PATH is the
 * bare one of cron, in which a script would miss its interpreter. A program that is found stays the same one.
 */
async function withLoginPath(
  launch: Omit<Command, "args">,
  { loginPath }: VariableSources,
): Promise<NodeJS.ProcessEnv> {
  const { env } = launch;
  if (!loginPath || process.platform === "win32") return env;
  const own = env.PATH?.split(delimiter) ?? [];
  const isFound = findProgram(launch) !== undefined;
  if (isFound && !own.every((folder) => SYSTEM_FOLDER.test(folder))) return env;
  const login = (await loginPath())?.split(delimiter) ?? [];
  return { ...env, PATH: [...new Set(isFound ? [...own, ...login] : [...login, ...own])].join(delimiter) };
}

function fileError(reason: string, fix = "Correct the entry in servers.json."): StepError {
  return new StepError("file", reason, fix);
}

async function commandLineOf(command: string, cwd: string, sources: VariableSources): Promise<CommandLine> {
  const whole = await expand(command, sources);
  const looksLikeOnePath = /^[A-Z]:\\[^"]*\.(exe|cmd|bat)$/i.test(whole) || existsSync(resolve(cwd, whole));
  if (!/\s/.test(command) || looksLikeOnePath) return { command, args: [], env: {} };
  try {
    return splitCommandLine(command);
  } catch (error) {
    throw fileError(messageOf(error));
  }
}

function readEnvFile(path: string): NodeJS.ProcessEnv {
  try {
    return parseEnv(readText(path));
  } catch (error) {
    throw fileError(`Cannot read the envFile ${path}: ${messageOf(error)}`, 'Create it, or correct "envFile".');
  }
}

async function localLaunch(entry: Entry, sources: VariableSources, onSecret: OnSecret): Promise<LocalLaunch> {
  // The window's own working folder depends on how it was started, so it is never the default.
  const cwd = resolve(homedir(), await expand(entry.cwd ?? "", sources));
  if (!existsSync(cwd) || !statSync(cwd).isDirectory()) {
    throw fileError(`The working folder ${cwd} does not exist.`, 'Create it, or correct "cwd".');
  }
  const line = await commandLineOf(entry.command ?? "", cwd, sources);
  const fromFile = entry.envFile ? readEnvFile(resolve(cwd, await expand(entry.envFile, sources))) : {};
  const env = { ...fromFile, ...(await expandValues({ ...line.env, ...entry.env }, sources)) };
  const { args, meant } = await argumentsFor(line.command, [...line.args, ...entry.args], env, sources);
  for (const secret of [...secretsAmong(env), ...secretsInArguments(meant)]) onSecret(secret);
  if ([...args, ...Object.values(env)].some((value) => value?.includes("\0"))) {
    throw fileError("An argument or a variable holds a NUL character, which no program can be given.");
  }
  const [command, identity] = [await expand(line.command, sources), await launchIdentity(entry, fromFile, sources)];
  const given = inheritedEnvironment(await sources.environment());
  const inherited = "PATH" in env ? given : await withLoginPath({ command, cwd, env: given }, sources);
  const launch: LocalLaunch = { type: "stdio", identity, command, args, cwd, env: { ...inherited, ...env } };
  if (!entry.sandbox) return launch;
  const { resolveConfinement } = await import("../sandbox/confinement.ts");
  return { ...launch, confinement: await resolveConfinement(entry.sandbox, launch, inherited, sources) };
}

async function remoteLaunch(entry: Entry, sources: VariableSources, onSecret: OnSecret): Promise<RemoteLaunch> {
  const url = URL.parse((await expand(entry.url ?? "", sources)).trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    // Not quoted: in what is no address, a key cannot be told from the rest.
    throw fileError('The "url" is not an address that starts with http:// or https://.');
  }
  const headers = await expandValues(entry.headers, sources);
  if (url.username || url.password) {
    onSecret(url.password);
    onSecret(percentDecode(url.password));
    headers.Authorization ??= `Basic ${Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString("base64")}`;
    [url.username, url.password] = ["", ""];
  }
  for (const secret of secretsAmong({ ...Object.fromEntries(url.searchParams), ...headers })) onSecret(secret);
  const { Headers } = await loadUndici();
  for (const [name, value] of Object.entries(headers)) {
    try {
      new Headers([[name, value]]);
    } catch {
      throw fileError(`The header "${name}" holds a character that HTTP does not allow, such as a line break.`);
    }
  }
  const { clientId = "", clientSecret = "", privateKey = "", redirectUri = "" } = entry.oauth ?? {};
  const oauth = {
    ...entry.oauth,
    ...(await expandValues({ clientId, clientSecret, privateKey, redirectUri }, sources)),
  };
  onSecret(oauth.clientSecret ?? "");
  const identity = await launchIdentity(entry, {}, sources);
  return { type: entry.type === "sse" ? "sse" : "http", identity, url, headers, oauth };
}

/** Whatever goes wrong before the server is reached is not the handshake's fault. */
function asStepError(error: unknown): never {
  throw error instanceof StepError || error instanceof VariableError ? error : fileError(messageOf(error));
}

export function resolveRoots(entry: Entry, sources: VariableSources): Promise<string[]> {
  const toPath = (root: string): string => (root.startsWith("file:") ? fileURLToPath(root) : resolve(homedir(), root));
  return Promise.all(
    (entry.roots ?? []).map(async (root) => toPath(await expand(root, withInputs(sources, entry)))),
  ).catch(asStepError);
}

/** Tells `onSecret` of each stored secret that it uses, and of each other value that is named as one. */
export async function resolveLaunch(entry: Entry, sources: VariableSources, onSecret: OnSecret): Promise<Launch> {
  const secret = async (name: string): Promise<string | undefined> => {
    const value = await sources.secret(name).catch((error) => {
      throw new VariableError(`The secret "${name}" cannot be read.`, messageOf(error));
    });
    onSecret(value ?? "");
    return value;
  };
  const file = async (path: string): Promise<string> => {
    const value = readValueFile(path);
    for (const part of [value, ...secretsAmong({ secret: value })]) onSecret(part);
    return value;
  };
  const resolveKind = transportOf(entry) === "stdio" ? localLaunch : remoteLaunch;
  return resolveKind(entry, withInputs({ ...sources, secret, file }, entry), onSecret).catch(asStepError);
}

/** The secrets that a launch would have, as far as they can be found in an entry that may not be able to start. */
export async function secretsOfEntry(entry: Entry, given: VariableSources): Promise<string[]> {
  const inFiles: string[] = [];
  const file = async (path: string): Promise<string> => {
    const value = readValueFile(path);
    inFiles.push(value);
    return value;
  };
  const sources = withInputs({ ...given, file }, entry);
  const filled = (template = ""): Promise<string> => expand(template, sources).catch(() => "");
  const cwd = resolve(homedir(), await filled(entry.cwd));
  const line = await commandLineOf(entry.command ?? "", cwd, sources).catch(() => ({ args: [], env: {} }));
  const { url = "", oauth: { clientSecret = "", privateKey = "" } = {} } = entry;
  const named = [line.env, entry.env, entry.headers, { url, clientSecret, privateKey }].flatMap(Object.entries<string>);
  const inNamed = await Promise.all(named.map(async ([name, text]) => secretsAmong({ [name]: await filled(text) })));
  const envFile = entry.envFile && resolve(cwd, await filled(entry.envFile));
  // A pipe, which password managers offer as an envFile, would block or ask for consent at each reading.
  const fromFile = await Promise.try(() => (envFile && statSync(envFile).isFile() ? readEnvFile(envFile) : {})).catch(
    () => ({}),
  );
  const args = await Promise.all([...line.args, ...entry.args].map((arg) => filled(arg)));
  return [...inFiles, ...inNamed.flat(), ...secretsAmong(fromFile), ...secretsInArguments(args)];
}
