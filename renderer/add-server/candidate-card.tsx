import type { ReactNode } from "react";
import { plural } from "../../shared/format.ts";
import { revealHidden } from "../../shared/hidden-characters.ts";
import type { Candidate } from "../../shared/server.ts";
import { Callout } from "../ui/callout.tsx";
import { hasHidden, VisibleText } from "../ui/visible-text.tsx";

export interface Choice {
  name: string;
  isChosen: boolean;
}

interface CandidateCardProps {
  candidate: Candidate;
  choice: Choice;
  onChange(choice: Choice): void;
}

export function CandidateCard({ candidate, choice, onChange }: CandidateCardProps): ReactNode {
  const { host, path, target, details, secretCount, problem } = candidate;
  const label = revealHidden(candidate.name);
  return (
    <fieldset className="stack candidate" aria-label={label} disabled={problem !== null}>
      <div className="row">
        <input
          type="checkbox"
          aria-label={`Add ${label}`}
          checked={choice.isChosen}
          onChange={(event) => onChange({ ...choice, isChosen: event.target.checked })}
        />
        {problem ? (
          <strong className="truncate">{label}</strong>
        ) : (
          <input
            className="input"
            aria-label="Name"
            placeholder="Name"
            required={choice.isChosen}
            value={choice.name}
            onChange={(event) => onChange({ ...choice, name: event.target.value })}
          />
        )}
        {secretCount > 0 && (
          <span className="badge" data-tone="accent">
            {plural(secretCount, "secret")}
          </span>
        )}
        {path && (
          <span className="hint truncate push" title={path}>
            {host || path}
          </span>
        )}
      </div>
      {target && (
        <pre className="code-box">
          <VisibleText text={target} />
          {details.length > 0 && (
            <span className="muted">
              <VisibleText text={`\n${details.join("\n")}`} />
            </span>
          )}
        </pre>
      )}
      {[target, ...details].some(hasHidden) && (
        <Callout tone="warning">
          This holds invisible or direction-changing characters. Each is shown by its code.
        </Callout>
      )}
      {hasHidden(choice.name) && (
        <Callout tone="warning">The name holds invisible characters: {revealHidden(choice.name)}</Callout>
      )}
      {problem && <p className="hint">Cannot be added. {problem}</p>}
    </fieldset>
  );
}
