// The first frame's style sheets, of which a later one wins. The others load with the code that needs them.
import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/surfaces.css";
import "./shell/app.css";
import "./shell/sidebar.css";
import "./features/chat/chat.css";
import "./features/chat/composer/composer.css";
import "./features/chat/context/context.css";
import "./features/chat/pickers/picker.css";
import "./ui/models/model-menu.css";
import "./shell/frame.css";
import { StrictMode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { messageOf } from "../shared/errors.ts";
import { request } from "./bridge/request.ts";
import { App } from "./shell/app.tsx";
import { listenForCommands } from "./shell/commands/listen.ts";
import { start } from "./shell/start.ts";
import { Crash } from "./ui/error-boundary.tsx";
import { announceFirstPaint } from "./ui/on-demand.tsx";
import { reportFailure } from "./ui/toasts.tsx";

const container = document.getElementById("root");
if (!container) throw new Error("index.html has no root element.");
const root = createRoot(container);

start().then(
  () => {
    announceFirstPaint();
    listenForCommands();
    requestIdleCallback(() => request("desktop.drawn", {}).catch(reportFailure));
    requestIdleCallback(async () => (await import("./ui/markdown/warm-up.tsx")).warmUpMarkdown());
  },
  (error) => {
    root.render(<Crash title="Foyer could not start" message={messageOf(error)} />);
    // Copy and Quit need a menu.
    return request("desktop.setMenu", { entries: [] });
  },
);
// The core is still loading, which leaves time to draw the composer.
flushSync(() =>
  root.render(
    <StrictMode>
      <App />
    </StrictMode>,
  ),
);
