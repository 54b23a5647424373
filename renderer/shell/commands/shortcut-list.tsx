import "./commands.css";
import type { ReactNode } from "react";
import { closeDialog } from "../../state/navigation.ts";
import { shortcutLabel } from "../../ui/keyboard.ts";
import { Modal } from "../../ui/modal.tsx";
import { commands } from "./registry.ts";

const COMPOSER_KEYS = [
  { title: "Send", shortcut: "Enter" },
  { title: "New line", shortcut: "Shift+Enter" },
  { title: "Stop the answer", shortcut: "Escape" },
  { title: "Attach a resource", shortcut: "@" },
  { title: "Use a prompt", shortcut: "/" },
].map((key) => ({ ...key, menu: "In the message box" }));

export function ShortcutList(): ReactNode {
  const sections = Map.groupBy([...COMPOSER_KEYS, ...commands.filter(({ shortcut }) => shortcut)], ({ menu }) => menu);
  return (
    <Modal title="Keyboard shortcuts" subtitle="No shortcut approves a call." onClose={closeDialog}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard */}
      <section className="modal-body" aria-label="Shortcuts" tabIndex={0} data-autofocus>
        <div className="shortcut-list">
          {[...sections].map(([name, entries]) => (
            <div key={name}>
              <h3 className="section-title">{name}</h3>
              <dl>
                {entries.map(({ title, shortcut = "" }) => (
                  <div key={title} className="row">
                    <dt>{title.replace(/…$/, "")}</dt>
                    <dd className="push">
                      <kbd className="shortcut">{shortcutLabel(shortcut)}</kbd>
                    </dd>
                  </div>
                ))}
              </dl>
            </div>
          ))}
        </div>
      </section>
    </Modal>
  );
}
