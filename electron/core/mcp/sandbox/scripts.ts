import type { Plan } from "./plan.ts";

const LOOPBACK = /^(?:localhost|127\.0\.0\.1)(?::(\d+))?$/i;
/** Where sandbox-runtime's HTTP and SOCKS proxies listen inside a Linux sandbox. */
const [HTTP_PROXY_PORT, SOCKS_PROXY_PORT] = [3128, 1080];

/** Either name of loopback stands for both. */
export function allowedHosts(network: string[]): string[] {
  return network.flatMap((host) =>
    LOOPBACK.test(host) ? ["localhost", "127.0.0.1"].map((name) => host.replace(/^[^:]+/, name)) : host,
  );
}

export function loopbackPorts(network: string[]): number[] {
  return [...new Set(network.map((host) => Number(LOOPBACK.exec(host)?.[1])).filter(Boolean))];
}

/** A Linux sandbox has a loopback of its own, and a database client knows no proxy. This joins a port to the real one. */
function relay(port: number): string {
  const listening = `0100007F:${port.toString(16).toUpperCase().padStart(4, "0")} 00000000:0000 0A`;
  return `login=\${HTTP_PROXY#http://}
socat TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr \\
  "PROXY:127.0.0.1:localhost:${port},proxyport=${HTTP_PROXY_PORT},proxyauth=\${login%@*}" </dev/null >/dev/null &
while kill -0 $! 2>/dev/null && [[ $(</proc/net/tcp) != *"${listening}"* ]]; do sleep 0.01; done`;
}

/**
 * The bash script that starts a server inside its sandbox. Whatever comes from the entry travels in `carriers`,
 * so that none of it is ever read as shell syntax, and no variable takes effect outside.
 */
export function startScript({ commandLine, cwd, env, network }: Plan): { script: string; carriers: NodeJS.ProcessEnv } {
  const carriers: NodeJS.ProcessEnv = {};
  const carry = (value: string): string => {
    const name = `FOYER_WORD_${Object.keys(carriers).length}`;
    carriers[name] = value;
    return `"$${name}"`;
  };
  const ports = process.platform === "linux" ? loopbackPorts(network) : [];
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const isExportable = (assignment: string): boolean => /^[A-Z_]\w*=/i.test(assignment);
  const others = assignments.filter((it) => !isExportable(it));
  const script = [
    ...ports.filter((port) => port !== HTTP_PROXY_PORT && port !== SOCKS_PROXY_PORT).map(relay),
    // Loopback and private addresses must go through the proxy too. Only a request to the proxy itself must not.
    'export NO_PROXY="${HTTP_PROXY##*@}" no_proxy="${HTTP_PROXY##*@}"',
    `cd ${carry(cwd)} || exit`,
    `set -- ${[...(others.length > 0 ? ["/usr/bin/env", ...others] : []), ...commandLine].map(carry).join(" ")}`,
    `export ${assignments.filter(isExportable).map(carry).join(" ")}`,
    'unset "${!FOYER_WORD_@}"',
    'exec -- "$@"',
  ];
  return { script: script.join("\n"), carriers };
}
