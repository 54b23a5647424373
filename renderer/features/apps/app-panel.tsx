import { type Call, serverOf } from "../../../shared/call.ts";
import { ServerName } from "../../ui/server-name.tsx";
import "./apps.css";
import {
  AppWindow,
  ExternalLink,
  Globe,
  Maximize2,
  MessageSquarePlus,
  Minimize2,
  RotateCw,
  TriangleAlert,
  X,
} from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { plural } from "../../../shared/format.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import type { AppDomains, OpenAppView } from "../../../shared/ipc-apps.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { Callout } from "../../ui/callout.tsx";
import { Loading } from "../../ui/states.tsx";
import { VisibleText } from "../../ui/visible-text.tsx";
import { type PendingConsent, useApp } from "./use-app.ts";

const USES: [keyof AppDomains, string][] = [
  ["connectDomains", "Connects to"],
  ["resourceDomains", "Loads files from"],
  ["frameDomains", "Embeds"],
];

/** The origins on the network that a view can reach. */
export function originsOf({ domains }: OpenAppView): string[] {
  return [...new Set(USES.flatMap(([kind]) => domains[kind]))].filter((source) => source.includes("//"));
}

export function AppAccess({ view }: { view: OpenAppView }): ReactNode {
  const rows = [
    ...USES.map(([kind, label]) => ({ label, entries: view.domains[kind] })),
    { label: "Refused by Foyer", entries: view.refusedDomains },
  ].filter(({ entries }) => entries.length > 0);
  return (
    <dl className="app-access">
      {rows.map(({ label, entries }) => (
        <div key={label}>
          <dt className="muted">{label}</dt>
          <dd className="mono wrap">
            <VisibleText text={entries.join("\n")} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface ShownAppProps {
  call: Call;
  onReload(): void;
  onDismiss(): void;
  onFailure(reason: string): void;
}

/** Not a dialog, so that a view can never take the keyboard or block the window by asking. */
function ConsentBar({ asked, answer }: PendingConsent): ReactNode {
  const titleId = useId();
  const isLink = asked.kind === "link";
  return (
    <fieldset className="app-consent" aria-labelledby={titleId}>
      {isLink ? <ExternalLink /> : <MessageSquarePlus />}
      <div className="app-consent-text">
        <p id={titleId} role="status">
          {isLink ? "This view wants to open " : "This view wants to add to your message"}
          {isLink && <strong>{asked.destination.place}</strong>}
        </p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard */}
        <p className="app-consent-detail mono muted wrap" tabIndex={0}>
          <VisibleText text={isLink ? asked.destination.url : asked.text} />
        </p>
      </div>
      <Button onClick={() => answer(false)}>Cancel</Button>
      <Button variant="primary" className="app-consent-agree" onClick={() => answer(true)}>
        {isLink ? "Open link" : "Add"}
      </Button>
    </fieldset>
  );
}

/** The border and the server's name are always drawn, so that nothing in a view can pass for Foyer's own. */
function ShownApp({ call, onReload, onDismiss, onFailure }: ShownAppProps): ReactNode {
  const [isFullSize, setFullSize] = useState(false);
  const [showsAccess, setShowsAccess] = useState(false);
  const callbacks = { onFullSize: setFullSize, onDismiss, onFailure };
  const { placeRef, view, isReady, canBeFullSize, height, pendingConsent } = useApp(call, isFullSize, callbacks);
  const server = revealHidden(serverOf(call) ?? "");
  const origins = view ? originsOf(view).length : 0;
  const refused = view?.refusedDomains.length ?? 0;
  return (
    <div className="mcp-app-place" style={{ "--view-height": `${height}px` } as object}>
      <fieldset
        className="mcp-app"
        aria-label={`View from ${server}`}
        data-full-size={isFullSize}
        onKeyDown={(event) => event.key === "Escape" && setFullSize(false)}
      >
        <div className="row mcp-app-header">
          <AppWindow />
          <span className="truncate mcp-app-title">
            View from{" "}
            <strong>
              <ServerName name={serverOf(call) ?? ""} />
            </strong>
          </span>
          {origins + refused > 0 && (
            <Button
              variant="quiet"
              icon={refused > 0 ? TriangleAlert : Globe}
              aria-expanded={showsAccess}
              onClick={() => setShowsAccess(!showsAccess)}
            >
              {[origins > 0 && `Reaches ${plural(origins, "site")}`, refused > 0 && `${refused} refused`]
                .filter(Boolean)
                .join(", ")}
            </Button>
          )}
          <IconButton icon={RotateCw} label="Reload view" onClick={onReload} />
          {canBeFullSize && (
            <IconButton
              icon={isFullSize ? Minimize2 : Maximize2}
              label={isFullSize ? "Back to the chat" : "Full size"}
              onClick={() => setFullSize(!isFullSize)}
            />
          )}
          <IconButton icon={X} label="Close view" onClick={onDismiss} />
        </div>
        {view && showsAccess && <AppAccess view={view} />}
        <div className="mcp-app-body">
          <div className="mcp-app-frame" ref={placeRef} data-ready={isReady} />
          {!isReady && <Loading label="Starting the view…" />}
        </div>
        {pendingConsent && <ConsentBar key={pendingConsent.id} {...pendingConsent} />}
        {isFullSize && (
          <p className="hint mcp-app-footer">Drawn by {server}. Foyer asks for approval only below this frame.</p>
        )}
      </fieldset>
    </div>
  );
}

type Showing = { status: "shown" | "closed" } | { status: "failed"; reason: string };

export function AppPanel({ call }: { call: Call }): ReactNode {
  const [showing, setShowing] = useState<Showing>({ status: "shown" });
  const [reloads, setReloads] = useState(0);
  const show = (): void => setShowing({ status: "shown" });

  if (showing.status === "failed") {
    const retry = <Button onClick={show}>Try again</Button>;
    return (
      <div className="mcp-app-notice">
        <Callout tone="warning" role="status" title="This tool's view could not be shown" actions={retry}>
          <p>{revealHidden(showing.reason)}</p>
          <p className="hint">The call is not affected{call.chatId ? ": open its line for the result." : "."}</p>
        </Callout>
      </div>
    );
  }
  if (showing.status === "closed") {
    return (
      <div className="mcp-app-notice">
        <Button icon={AppWindow} onClick={show}>
          Show view
        </Button>
      </div>
    );
  }
  return (
    <ShownApp
      key={reloads}
      call={call}
      onReload={() => setReloads(reloads + 1)}
      onDismiss={() => setShowing({ status: "closed" })}
      onFailure={(reason) => setShowing({ status: "failed", reason })}
    />
  );
}
