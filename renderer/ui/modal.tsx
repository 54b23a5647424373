import "./modal.css";
import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { IconButton } from "./button.tsx";

interface ModalProps {
  title: string;
  subtitle: string;
  onClose(): void;
  /** A `.modal-body` and a `.modal-actions`. What is marked `data-autofocus` starts with the focus. */
  children: ReactNode;
}

export function Modal({ title, subtitle, onClose, children }: ModalProps): ReactNode {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    // Closing, unlike removing, gives the focus back to where it was.
    return () => dialog?.close();
  }, []);
  return createPortal(
    <dialog
      ref={ref}
      className="modal"
      aria-labelledby={id}
      onClose={({ target, currentTarget }) => target === currentTarget && !currentTarget.open && onClose()}
    >
      <div className="modal-heading">
        <h2 id={id} className="truncate">
          {title}
        </h2>
        <p className="hint truncate" title={subtitle}>
          {subtitle}
        </p>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>,
    document.body,
  );
}
