import "./modal.css";
import { X } from "lucide-react";
import { type ComponentProps, type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { IconButton } from "./button.tsx";

interface ModalProps {
  title: string;
  subtitle: ReactNode;
  /** Hides it for a while, with all that it holds. */
  isAside?: boolean;
  onClose(): void;
  /** A `.modal-body` and a `.modal-actions`. What is marked `data-autofocus` starts with the focus. */
  children: ReactNode;
}

type BareModalProps = Pick<ModalProps, "isAside" | "onClose"> & Omit<ComponentProps<"dialog">, "onClose">;

/** Keeps the focus while it is open, and gives it back. */
export function BareModal({ isAside = false, onClose, className = "", ...rest }: BareModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    if (isAside) return;
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => {
      // Closing, unlike removing, gives the focus back to where it was.
      dialog?.close();
      // Chromium does not give the caret back with it, and what is typed next would be lost.
      const { activeElement } = document;
      if (!(activeElement instanceof HTMLTextAreaElement || activeElement instanceof HTMLInputElement)) return;
      activeElement.blur();
      activeElement.focus();
    };
  }, [isAside]);
  return createPortal(
    <dialog
      ref={ref}
      className={`floating modal ${className}`}
      onClose={({ target, currentTarget }) => target === currentTarget && !currentTarget.open && !isAside && onClose()}
      {...rest}
    />,
    document.body,
  );
}

export function Modal({ title, subtitle, isAside, onClose, children }: ModalProps): ReactNode {
  const id = useId();
  return (
    <BareModal aria-labelledby={id} isAside={isAside} onClose={onClose}>
      <div className="modal-heading">
        <h2 id={id} className="truncate">
          {title}
        </h2>
        <p className="hint truncate" title={typeof subtitle === "string" ? subtitle : undefined}>
          {subtitle}
        </p>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </BareModal>
  );
}
