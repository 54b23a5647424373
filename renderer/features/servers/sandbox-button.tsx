import { type ReactNode, useState } from "react";
import { useServers } from "../../state/servers.ts";
import { Button } from "../../ui/button.tsx";
import { SandboxForm } from "./sandbox-form.tsx";

/** Opens a server's sandbox form where the person is, as long as the server has a sandbox. */
export function SandboxButton({ server }: { server: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const sandbox = useServers(({ servers }) => servers.find(({ name }) => name === server)?.sandbox);
  if (!sandbox) return null;
  return (
    <>
      <Button onClick={() => setOpen(true)}>Edit the sandbox…</Button>
      {isOpen && <SandboxForm server={server} sandbox={sandbox} onClose={() => setOpen(false)} />}
    </>
  );
}
