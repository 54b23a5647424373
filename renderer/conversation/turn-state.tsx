import { CirclePause, RefreshCw } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { Chat, TurnError, TurnErrorKind } from "../../shared/chat.ts";
import { showView } from "../app/navigation.ts";
import { request } from "../bridge/request.ts";
import { useActivity } from "../calls/activity.ts";
import { focusComposer } from "../composer/focus.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Countdown } from "../ui/countdown.tsx";
import { Spinner } from "../ui/states.tsx";
import { reportFailure } from "../ui/toasts.tsx";

const ERROR_TITLES: Record<TurnErrorKind, string> = {
  setup: "The model is not set up",
  auth: "The provider refused the key",
  quota: "The provider's quota is used up",
  unknown_model: "The provider does not know this model",
  context_full: "This chat no longer fits the model",
  network: "The provider could not be reached",
  provider: "The provider reported an error",
  cut_off: "The answer was cut off",
  interrupted: "This turn was interrupted",
  internal: "Something went wrong in Foyer",
};

const FIXED_IN_SETTINGS = new Set<TurnErrorKind>(["setup", "auth", "unknown_model", "network", "context_full"]);

function ContinueButton({ chatId }: { chatId: string }): ReactNode {
  function goOn(): void {
    request("chat.continue", { chatId }).catch(reportFailure);
    focusComposer();
  }
  return <Button onClick={(event) => event.detail < 2 && goOn()}>Continue</Button>;
}

function Failure({ chatId, error }: { chatId: string; error: TurnError | null }): ReactNode {
  const kind = error?.kind ?? "internal";
  const actions = (
    <>
      <ContinueButton chatId={chatId} />
      {FIXED_IN_SETTINGS.has(kind) && <Button onClick={() => showView("settings")}>Open settings</Button>}
    </>
  );
  return (
    <Callout tone="danger" role="alert" title={ERROR_TITLES[kind]} actions={actions}>
      {error?.message}
    </Callout>
  );
}

function Working({ chatId, isWriting }: { chatId: string; isWriting: boolean }): ReactNode {
  const retry = useActivity((state) => state.retryByChat[chatId]);
  if (retry) {
    return (
      <Callout tone="warning" icon={RefreshCw} role="status">
        <strong>
          Trying again <Countdown to={retry.at} /> (attempt {retry.attempt})
        </strong>
        {retry.reason}
      </Callout>
    );
  }
  if (isWriting) return null;
  return (
    <p className="row muted">
      <Spinner />
      Working…
    </p>
  );
}

/** What follows the last message: how the turn stands and how to go on. */
export const TurnState = memo(function TurnState({ chat, isWriting }: { chat: Chat; isWriting: boolean }): ReactNode {
  const goOn = <ContinueButton chatId={chat.id} />;
  return (
    <div className="stack turn-state">
      {chat.notices.length > 0 && <Callout tone="warning">{chat.notices.join("\n")}</Callout>}
      {chat.status === "running" && <Working chatId={chat.id} isWriting={isWriting} />}
      {chat.status === "failed" && <Failure chatId={chat.id} error={chat.error} />}
      {chat.status === "step_limit" && (
        <Callout tone="accent" icon={CirclePause} title="Paused at the step limit" actions={goOn}>
          The model has more to do. Nothing is lost, and it can go on from here.
        </Callout>
      )}
      {chat.status === "stopped" && (
        <div className="row muted">
          <CirclePause />
          Stopped.
          {goOn}
        </div>
      )}
    </div>
  );
});
