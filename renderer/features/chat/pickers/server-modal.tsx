import type { ComponentProps, ReactNode } from "react";
import { useInbox } from "../../../state/inbox.ts";
import { Modal } from "../../../ui/modal.tsx";

type ServerModalProps = Omit<ComponentProps<typeof Modal>, "isAside"> & { server: string };

/** A server may ask a question before it gives a resource or a prompt, and a modal would block the answer. */
export function ServerModal({ server, ...modal }: ServerModalProps): ReactNode {
  const isAsking = useInbox(({ questions }) => questions.some((it) => it.server === server && it.chatId === null));
  return <Modal {...modal} isAside={isAsking} />;
}
