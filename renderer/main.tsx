import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/surfaces.css";
import { StrictMode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { messageOf } from "../shared/errors.ts";
import { App } from "./app/app.tsx";
import { start } from "./app/start.ts";
import { request } from "./bridge/request.ts";
import { listenForCommands } from "./commands/listen.ts";
import { loadPreferences } from "./desktop/preferences.ts";
import { Crash } from "./ui/error-boundary.tsx";
import { announceFirstPaint } from "./ui/first-paint.ts";

const container = document.getElementById("root");
if (!container) throw new Error("index.html has no root element.");
const root = createRoot(container);

// The first render waits for the snapshot, so that nobody types into a chat that is about to be replaced.
Promise.all([start(), loadPreferences()]).then(
  () => {
    flushSync(() =>
      root.render(
        <StrictMode>
          <App />
        </StrictMode>,
      ),
    );
    announceFirstPaint();
    listenForCommands();
    requestIdleCallback(async () => (await import("./markdown/warm-up.tsx")).warmUpMarkdown());
  },
  (error) => {
    root.render(<Crash title="Foyer could not start" message={messageOf(error)} />);
    // Copy and Quit need a menu.
    return request("desktop.setMenu", { entries: [] });
  },
);
