import type { MouseEvent, ReactNode } from "react";
import { destinationOf, labelTellsPlace } from "../../shared/destination.ts";
import { request } from "../bridge/request.ts";
import { reportFailure } from "./toasts.tsx";

interface ExternalLinkProps {
  address: string;
  /** The words of `children`, to compare with the destination. */
  label: string;
  children: ReactNode;
}

/** Opens in the system's browser, and names its real host unless its words already do. */
export function ExternalLink({ address, label, children }: ExternalLinkProps): ReactNode {
  const destination = destinationOf(address);
  if (!destination) return <span title={`Foyer does not open this address: ${address}`}>{children}</span>;
  const { url, place } = destination;

  function open(event: MouseEvent): void {
    event.preventDefault();
    if (event.button < 2) request("app.openLink", { url }).catch(reportFailure);
  }

  return (
    <>
      <a className="link" href={url} title={url} draggable={false} onClick={open} onAuxClick={open}>
        <bdi>{children}</bdi>
      </a>
      {!labelTellsPlace(label, destination) && <bdi className="link-host"> ({place})</bdi>}
    </>
  );
}
