import { FoldVertical } from "lucide-react";
import type { ReactNode } from "react";
import type { ContextShare, ContextUse } from "../../../../shared/context.ts";
import { formatCount, plural } from "../../../../shared/format.ts";
import { request } from "../../../bridge/request.ts";
import { useAction } from "../../../bridge/use-action.ts";
import { useConversation } from "../../../state/conversation.ts";
import { editPrice } from "../../../state/navigation.ts";
import { Button } from "../../../ui/button.tsx";
import { Callout, InlineError } from "../../../ui/callout.tsx";
import { focusComposer } from "../../../ui/focus.ts";
import { shortModelName } from "../../../ui/models/model-name.ts";
import { ServerName } from "../../../ui/server-name.tsx";
import { Loading } from "../../../ui/states.tsx";
import { CapForm } from "./cap-form.tsx";
import { formatCost, tokensUsed } from "./figures.ts";
import { METER_ID, useContextUse } from "./store.ts";
import { SearchNotice } from "./tool-choice.tsx";

const SHARE_NAMES: Record<ContextShare["kind"], string> = {
  system: "System prompt",
  server: "Server",
  history: "History",
  attachments: "Attachments",
};

function Figure({ name, kind, children }: { name: ReactNode; kind?: string; children: ReactNode }): ReactNode {
  return (
    <div className="row">
      <dt className="truncate" data-share={kind}>
        {name}
      </dt>
      <dd className="push">{children}</dd>
    </div>
  );
}

function CompactButton({ chatId }: { chatId: string | null }): ReactNode {
  const status = useConversation((state) => state.transcript?.chat.status);
  const { error, run } = useAction();
  const isBusy = status === "running" || status === "needs_approval";

  async function compact(id: string): Promise<void> {
    await request("chat.compact", { chatId: id });
    document.getElementById(METER_ID)?.hidePopover();
    focusComposer();
  }

  if (!chatId) return null;
  return (
    <>
      <div className="row">
        <Button icon={FoldVertical} disabled={isBusy} onClick={() => run(() => compact(chatId))}>
          Compact now
        </Button>
        <span className="hint">{isBusy ? "Once this turn has ended." : "Messages stay in the chat."}</span>
      </div>
      <InlineError error={error} />
    </>
  );
}

function WindowUse({ use }: { use: ContextUse }): ReactNode {
  const { shares, window, compactsAt } = use;
  const share = (tokens: number): string => `${(100 * tokens) / window}%`;
  const named = shares.map((it) => ({
    ...it,
    key: `${it.kind} ${it.server}`,
    name: it.server ? <ServerName name={it.server} /> : SHARE_NAMES[it.kind],
  }));
  return (
    <>
      <div className="row">
        <h2>Context window</h2>
        <span className="hint push">
          About {formatCount(tokensUsed(use))} of {plural(window, "token")}
        </span>
      </div>
      <div className="meter-bar" aria-hidden>
        {named.map(({ key, kind, tokens }) => (
          <span key={key} data-share={kind} style={{ width: share(tokens) }} />
        ))}
        <i style={{ left: share(compactsAt) }} />
      </div>
      <dl className="meter-figures">
        {named.map(({ key, kind, name, tokens }) => (
          <Figure key={key} name={name} kind={kind}>
            {formatCount(tokens)}
          </Figure>
        ))}
        <Figure name="Compaction starts at" kind="limit">
          {formatCount(compactsAt)}
        </Figure>
      </dl>
      <SearchNotice />
    </>
  );
}

function Spent({ use: { spent, hasPrice, model } }: { use: ContextUse }): ReactNode {
  const hitRate = spent.cacheRead > 0 ? ` (${Math.round((100 * spent.cacheRead) / spent.input)}%)` : "";
  const isUncounted = spent.unpriced > 0 && spent.input + spent.output === 0;
  const count = (tokens: number): string => (isUncounted ? "unknown" : formatCount(tokens));
  return (
    <>
      <h2>This chat so far</h2>
      <dl className="meter-figures">
        <Figure name="Tokens in">{count(spent.input)}</Figure>
        <Figure name="Cache hits">{count(spent.cacheRead) + hitRate}</Figure>
        <Figure name="Tokens out">{count(spent.output)}</Figure>
        <Figure name="Cost">{formatCost(spent) ?? "unknown"}</Figure>
      </dl>
      {hasPrice && spent.unpriced > 0 && (
        <p className="hint">The cost of {plural(spent.unpriced, "request")} is unknown, and no cap counts it.</p>
      )}
      {!hasPrice && (
        <p className="hint">
          The price of {shortModelName(model)} is unknown, and a cap needs it.{" "}
          <button type="button" className="link" onClick={() => editPrice(model)}>
            Set a price
          </button>
        </p>
      )}
    </>
  );
}

export function MeterPanel({ chatId }: { chatId: string | null }): ReactNode {
  const { use, error } = useContextUse();
  return (
    <>
      <div className="stack meter-section">
        {use && <WindowUse use={use} />}
        {error && <Callout tone="warning">{error}</Callout>}
        {use && <CompactButton chatId={chatId} />}
        {!use && !error && <Loading />}
      </div>
      <div className="stack meter-section">
        {use && <Spent use={use} />}
        <CapForm chatId={chatId} />
      </div>
    </>
  );
}
