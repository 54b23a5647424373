import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";

/** Registers what to undo when the test ends. */
type Afterwards = (cleanup: () => Promise<void>) => void;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts a program that ends with the test, and waits for it to print `sign`. */
export async function serve(
  afterwards: Afterwards,
  command: string,
  args: string[],
  sign: RegExp,
  options = {},
): Promise<void> {
  const child = spawn(command, args, { detached: true, ...options });
  const exited = once(child, "exit");
  afterwards(async () => {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, "SIGINT");
    await exited;
  });
  let output = "";
  await new Promise((resolve, reject) => {
    exited.then(() => reject(new Error(`${command} ended before it was ready:\n${output}`)), reject);
    child.stderr.on("data", (chunk) => {
      output += chunk;
      if (sign.test(output)) resolve(true);
    });
  });
}

/** With its data in the folder `path`. `psql` runs statements as its owner. */
export async function startPostgres(afterwards: Afterwards, path: string) {
  const programs = execFileSync("sh", ["-c", "ls -d /usr/lib/postgresql/*/bin | tail -1"], { encoding: "utf8" }).trim();
  // PostgreSQL refuses to run as root.
  const id = (flag: string) => Number(execFileSync("id", process.getuid?.() === 0 ? [flag, "postgres"] : [flag]));
  const account = { uid: id("-u"), gid: id("-g"), cwd: "/" };
  const [data, port] = [join(path, "postgres"), await freePort()];
  chmodSync(path, 0o711);
  mkdirSync(data);
  chownSync(data, account.uid, account.gid);
  const setUp = [
    "--pgdata",
    data,
    "--username=postgres",
    "--auth-local=trust",
    "--auth-host=scram-sha-256",
    "--no-sync",
  ];
  execFileSync(join(programs, "initdb"), setUp, { ...account, stdio: "ignore" });
  await serve(
    afterwards,
    join(programs, "postgres"),
    ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", data],
    /ready to accept/,
    account,
  );
  const psql = (input: string) =>
    execFileSync(
      join(programs, "psql"),
      ["-h", data, "-p", String(port), "-U", "postgres", "-qAt", "-v", "ON_ERROR_STOP=1"],
      { input, encoding: "utf8" },
    );
  return { port, psql };
}
