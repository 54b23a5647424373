import { SECRET_NAME } from "../../base/recognise-secrets.ts";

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
export function inheritedEnvironment(environment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(environment).filter(([name]) => IS_INHERITED.test(name) && !SECRET_NAME.test(name)),
  );
}
