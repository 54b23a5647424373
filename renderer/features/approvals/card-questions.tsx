import { type ComponentProps, type ReactNode, useId } from "react";
import { type Call, serverOf } from "../../../shared/call.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { describeChange, describeSources } from "../../../shared/rule-text.ts";
import type { Review } from "../../../shared/trust.ts";
import { useTrust } from "../../state/trust.ts";
import { keepInView } from "../../ui/keep-in-view.ts";
import { Select } from "../../ui/select.tsx";
import { ChangeDiff } from "../../ui/trust/change-diff.tsx";
import { RuleLines } from "../../ui/trust/rule-lines.tsx";
import { VisibleText } from "../../ui/visible-text.tsx";
import { allowanceOf, canSaveFlows, type Picks, pick } from "./allowance.ts";

interface QuestionProps {
  call: Call;
  review: Review;
  picks: Picks;
}

const FLOW_EFFECTS: Record<NonNullable<Picks["flow"]>, string> = {
  once: "The next call asks again, so this one can only be allowed once.",
  chat: "However you allow the call, this holds for the rest of this chat.",
  always: "However you allow the call, this is saved and holds in every chat.",
  share: "However you allow the call, this is saved and holds in every chat, in every direction.",
};

export function Choice({ label, ...input }: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <label className="approval-choice">
      <input type="radio" {...input} />
      <span>
        <VisibleText text={label} />
      </span>
    </label>
  );
}

export function FlowQuestion({ call, review, picks }: QuestionProps): ReactNode {
  const name = useId();
  const canSave = useTrust(({ problem }) => problem === null) && canSaveFlows(call, review);
  const { ungrantedSources, circle } = review;
  if (ungrantedSources.length === 0) return null;
  const options: [NonNullable<Picks["flow"]> | "", string][] = [
    ["", "As long as I allow the tool"],
    ["once", "Once"],
    ["chat", "For this chat"],
  ];
  if (canSave) options.push(["always", "Always"]);
  if (canSave && circle.length > 1)
    options.push(["share", revealHidden(`Always let ${describeSources(circle)} share with each other`)]);
  const longest = canSave ? "or always" : "at most";
  return (
    <fieldset className="approval-question" data-tone="accent" aria-labelledby={name}>
      <strong id={name}>
        {revealHidden(
          `This chat has read from ${describeSources(ungrantedSources)}. Let ${serverOf(call)} receive it?`,
        )}
      </strong>
      <div className="row approval-flow">
        <Select
          aria-label="For how long"
          value={picks.flow ?? ""}
          options={options}
          onChange={(flow) => pick(call.id, { flow: flow || undefined })}
        />
        <p className="hint">
          {picks.flow ? FLOW_EFFECTS[picks.flow] : `The button that you press decides: once, for this chat ${longest}.`}
        </p>
      </div>
    </fieldset>
  );
}

export function ChangeQuestions({ call, review, picks }: QuestionProps): ReactNode {
  const { accepted = [], suggestion } = picks;
  return review.changes.map((change) => {
    const title = revealHidden(describeChange(change));
    const others = accepted.filter((id) => id !== change.id);
    return (
      <fieldset key={change.id} className="approval-question" data-tone="warning" aria-label={title}>
        <strong>{title}</strong>
        <ChangeDiff change={change} />
        <Choice
          type="checkbox"
          label="Accept this change"
          checked={suggestion !== undefined || accepted.includes(change.id)}
          disabled={suggestion !== undefined}
          onChange={({ target }) => pick(call.id, { accepted: target.checked ? [...others, change.id] : others })}
        />
        <p className="hint">
          Until it is accepted, every call asks. Allowing the tool for this chat or always accepts it too.
        </p>
      </fieldset>
    );
  });
}

export function AlwaysQuestion({ call, review, picks }: QuestionProps): ReactNode {
  const name = useId();
  const { always } = allowanceOf(call, review, picks, "always");
  return (
    <fieldset ref={keepInView} className="approval-question" data-tone="neutral" aria-labelledby={name}>
      <strong id={name}>Always allow</strong>
      {review.suggestions.map(({ label }) => (
        <Choice
          key={label}
          name={name}
          label={label}
          checked={picks.suggestion === label}
          onChange={() => pick(call.id, { suggestion: label })}
        />
      ))}
      {always && always.rules.length > 1 && (
        <p className="hint">That these tools only read is the server's own claim. Foyer cannot check it.</p>
      )}
      {always && <RuleLines {...always} />}
    </fieldset>
  );
}
