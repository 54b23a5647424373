import { ArrowRight, Cpu, DoorOpen, FlaskConical, type LucideIcon, Plug, Search } from "lucide-react";
import type { ReactNode } from "react";
import { showView } from "../app/navigation.ts";
import { request } from "../bridge/request.ts";
import { useAction } from "../bridge/use-action.ts";
import { updateDraft } from "../composer/drafts.ts";
import { focusComposer } from "../composer/focus.ts";
import { SAMPLE_SERVERS } from "../servers/samples.ts";
import { useServers } from "../servers/store.ts";
import { useSettings } from "../settings/store.ts";
import { InlineError } from "../ui/callout.tsx";

const SAMPLE_QUESTION = "Investigate ENG-101. Use the orders database and the service logs to find its cause.";

interface SuggestionProps {
  icon: LucideIcon;
  title: string;
  onChoose(): void;
  children: string;
}

function Suggestion({ icon: Icon, title, onChoose, children }: SuggestionProps): ReactNode {
  return (
    <button type="button" className="suggestion" onClick={onChoose}>
      <Icon />
      <span>
        <strong>{title}</strong>
        <span className="hint">{children}</span>
      </span>
      <ArrowRight className="push" />
    </button>
  );
}

function askSampleQuestion(): void {
  updateDraft(null, ({ text }) => ({ text: text.trim() === "" ? SAMPLE_QUESTION : `${text}\n${SAMPLE_QUESTION}` }));
  focusComposer();
}

export function Welcome(): ReactNode {
  const hasModel = useSettings((state) => state.model !== null);
  const servers = useServers((state) => state.servers);
  const hasSamples = SAMPLE_SERVERS.every((sample) => servers.some(({ name }) => name === sample));
  const { error, run } = useAction();
  const addSamples = () => run(() => request("servers.addSamples", {}));
  return (
    <div className="welcome">
      <div className="emblem" data-tone="accent">
        <DoorOpen />
      </div>
      <h2>What are you working on?</h2>
      <p className="muted">The model can use the tools of your MCP servers. You see each call before it runs.</p>
      <div className="stack">
        {!hasModel && (
          <Suggestion icon={Cpu} title="Connect a model" onChoose={() => showView("settings")}>
            Any OpenAI-compatible endpoint, local or hosted
          </Suggestion>
        )}
        {servers.length === 0 && (
          <Suggestion icon={FlaskConical} title="Try the sample workspace" onChoose={addSamples}>
            An issue tracker, an orders database and service logs, all on this computer
          </Suggestion>
        )}
        {hasSamples && (
          <Suggestion icon={Search} title="Investigate ENG-101" onChoose={askSampleQuestion}>
            Find out why checkout returns 500 on an empty cart
          </Suggestion>
        )}
        {servers.length > 0 && (
          <Suggestion icon={Plug} title="Browse your tools" onChoose={() => showView("servers")}>
            See what each server offers, and run any tool by hand
          </Suggestion>
        )}
        <InlineError error={error} />
      </div>
    </div>
  );
}
