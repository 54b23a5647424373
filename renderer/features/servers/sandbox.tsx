import { type ReactNode, useState } from "react";
import { plural } from "../../../shared/format.ts";
import type { Sandbox, Server } from "../../../shared/server.ts";
import { Button } from "../../ui/button.tsx";
import { SandboxForm } from "./sandbox-form.tsx";

function summary({ read, write, network }: Sandbox): string {
  const hosts = network.length > 0 ? `reaches ${plural(network.length, "host")}` : "no network";
  return `Reads ${plural(read.length, "folder")}, writes ${write.length}, ${hosts}`;
}

/** A row among a local server's facts. */
export function SandboxFact({ server: { name, sandbox } }: { server: Server }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <dt>Sandbox</dt>
      <dd className="row">
        {sandbox ? summary(sandbox) : "None: it has all your rights"}
        <Button onClick={() => setOpen(true)}>{sandbox ? "Change the sandbox" : "Set up a sandbox"}</Button>
        {isOpen && <SandboxForm server={name} sandbox={sandbox} onClose={() => setOpen(false)} />}
      </dd>
    </>
  );
}
