import type { ComponentProps, ReactNode } from "react";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { useInbox } from "../../../state/inbox.ts";
import { Modal } from "../../../ui/modal.tsx";
import { ServerName } from "../../../ui/server-name.tsx";

type ServerModalProps = Omit<ComponentProps<typeof Modal>, "isAside" | "subtitle"> & {
  server: string;
  address?: string;
};

/** A server may ask a question before it gives a resource or a prompt, and a modal would block the answer. */
export function ServerModal({ server, address, ...modal }: ServerModalProps): ReactNode {
  const isAsking = useInbox(({ questions }) => questions.some((it) => it.server === server && it.chatId === null));
  const shown = address && revealHidden(address);
  const subtitle = (
    <span title={shown}>
      <ServerName name={server} />
      {shown && ` · ${shown}`}
    </span>
  );
  return <Modal {...modal} subtitle={subtitle} isAside={isAsking} />;
}
