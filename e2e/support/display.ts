import { spawn } from "node:child_process";
import { once } from "node:events";

/** Gives this process a virtual display of its own, so that windows of parallel tests do not compete for the keyboard. */
export async function useOwnDisplay(): Promise<() => Promise<unknown>> {
  const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  const [number] = await Promise.race([
    once(server.stdout, "data"),
    exited.then(([code]) => Promise.reject(new Error(`Xvfb exited with ${code}.`))),
  ]);
  process.env.DISPLAY = `:${String(number).trim()}`;
  return () => {
    server.kill();
    return exited;
  };
}
