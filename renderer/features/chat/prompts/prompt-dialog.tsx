import { type ReactNode, useCallback, useMemo } from "react";
import type { Prompt } from "../../../../shared/catalogue.ts";
import type { DraftedPrompt } from "../../../../shared/drafts.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { request } from "../../../bridge/request.ts";
import { ContentView } from "../../../ui/content/content-view.tsx";
import { Modal } from "../../../ui/modal.tsx";
import { ItemsInPortions } from "../../../ui/portions.tsx";
import { ServerName } from "../../../ui/server-name.tsx";
import { FillInForm } from "../pickers/fill-in-form.tsx";
import { ServerModal } from "../pickers/server-modal.tsx";
import { PromptMessageFrame } from "./message-frame.tsx";

function Messages({ drafted: { server, messages } }: { drafted: DraftedPrompt }): ReactNode {
  return (
    <ItemsInPortions items={messages} portion={25}>
      {({ role, content }, position) => (
        <PromptMessageFrame key={position} speaker={role}>
          <div className="stack">
            <ContentView content={content} server={server} />
          </div>
        </PromptMessageFrame>
      )}
    </ItemsInPortions>
  );
}

interface PromptDialogProps {
  prompt: Prompt;
  onAdd(drafted: DraftedPrompt): void;
  /** Null while the chat cannot take a message. */
  onSend: ((drafted: DraftedPrompt) => void) | null;
  onClose(): void;
}

export function PromptDialog({ prompt, onAdd, onSend, onClose }: PromptDialogProps): ReactNode {
  const { server, name, title, description } = prompt;
  const source = useMemo(() => ({ server, of: { prompt: name } }), [server, name]);
  const load = useCallback(
    async (values: Record<string, string>): Promise<DraftedPrompt> => {
      const { id, messages } = await request("prompts.get", { server, name, values });
      if (messages.length === 0) throw new Error(`${server} returned no messages for this prompt.`);
      return { id, server, name, messages };
    },
    [server, name],
  );
  return (
    <ServerModal
      server={server}
      title={revealHidden(title ?? `/${name}`)}
      address={title && `/${name}`}
      onClose={onClose}
    >
      <FillInForm
        description={description}
        parameters={prompt.arguments}
        source={source}
        load={load}
        actions={[{ label: "Add to message", run: onAdd }, ...(onSend ? [{ label: "Send", run: onSend }] : [])]}
      >
        {(drafted) => <Messages drafted={drafted} />}
      </FillInForm>
    </ServerModal>
  );
}

export function DraftedPromptDialog({ drafted, onClose }: { drafted: DraftedPrompt; onClose(): void }): ReactNode {
  const subtitle = (
    <>
      From <ServerName name={drafted.server} />. These go before your own words.
    </>
  );
  return (
    <Modal title={revealHidden(`/${drafted.name}`)} subtitle={subtitle} onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard */}
      <section className="stack modal-body" aria-label="Preview" tabIndex={0}>
        <Messages drafted={drafted} />
      </section>
    </Modal>
  );
}
