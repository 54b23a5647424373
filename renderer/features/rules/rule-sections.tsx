import "../../ui/forms.css";
import "./rules.css";
import { Pencil, Plus, TriangleAlert } from "lucide-react";
import { type ReactNode, use, useMemo, useState } from "react";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { describeFlow, describeRule, describeSources, describeWhen } from "../../../shared/rule-text.ts";
import type { Flow, Rule, Rules } from "../../../shared/trust.ts";
import { useTrust } from "../../state/trust.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import type { Tone } from "../../ui/callout.tsx";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { ItemsInPortions } from "../../ui/portions.tsx";
import { ServerName } from "../../ui/server-name.tsx";
import { VisibleText } from "../../ui/visible-text.tsx";
import { FlowForm } from "./flow-form.tsx";
import { RuleBookContext } from "./rule-book.ts";
import { RuleForm } from "./rule-form.tsx";

const ACTION_TONES: Record<Rule["action"], Tone> = { allow: "success", ask: "warning", deny: "danger" };

interface ListProps<Item> {
  about: string;
  empty: string;
  items: Item[];
  /** Their file cannot be read, so it cannot be written. */
  isLocked: boolean;
}

interface SectionProps<Item> extends ListProps<Item> {
  noun: "rule" | "flow";
  title: string;
  describe(item: Item): string;
  show(item: Item): ReactNode;
  alone(item: Item): Rules;
  form(item: Item | undefined, onClose: () => void): ReactNode;
}

function Section<Item>(props: SectionProps<Item>): ReactNode {
  const { noun, title, about, empty, items, isLocked, describe, show, alone, form } = props;
  const { edit, project } = use(RuleBookContext);
  const allWarnings = useTrust(({ warnings }) => warnings);
  const warnings = useMemo(
    () =>
      Map.groupBy(
        allWarnings.filter((it) => it.project === project),
        ({ rule }) => rule,
      ),
    [allWarnings, project],
  );
  // In a long list they would otherwise stay out of sight.
  const sorted = useMemo(() => {
    const { flagged = [], fine = [] } = Object.groupBy(items, (it) =>
      warnings.has(describe(it)) ? "flagged" : "fine",
    );
    return [...flagged, ...fine];
  }, [items, warnings, describe]);
  const [editing, setEditing] = useState<{ item?: Item } | null>(null);
  const [revoking, setRevoking] = useState<Item | null>(null);
  return (
    <section className="stack" aria-label={title}>
      <div className="row">
        <div className="rules-text">
          <h2>{title}</h2>
          <p className="hint">{about}</p>
        </div>
        <Button icon={Plus} disabled={isLocked} onClick={() => setEditing({})}>
          Add a {noun}
        </Button>
      </div>
      <div className="form-card">
        {items.length === 0 && <p className="muted form-card-row">{empty}</p>}
        <ItemsInPortions items={sorted} portion={100}>
          {(item, position) => (
            <fieldset
              key={position}
              className="row rules-row"
              aria-label={revealHidden(describe(item))}
              disabled={isLocked}
            >
              {show(item)}
              <IconButton icon={Pencil} label="Edit" onClick={() => setEditing({ item })} />
              <Button variant="quiet" onClick={() => setRevoking(item)}>
                Revoke
              </Button>
              {warnings.get(describe(item))?.map(({ message }) => (
                <p key={message} className="rules-warning toned" data-tone="warning">
                  <TriangleAlert size={14} aria-hidden />
                  <span className="rules-text">
                    <VisibleText text={message} />
                  </span>
                </p>
              ))}
            </fieldset>
          )}
        </ItemsInPortions>
      </div>
      {editing && form(editing.item, () => setEditing(null))}
      {revoking && (
        <ConfirmDialog
          title={`Revoke this ${noun}?`}
          action="Revoke"
          onConfirm={() => edit({ remove: alone(revoking) })}
          onClose={() => setRevoking(null)}
        >
          <VisibleText text={describe(revoking)} />
        </ConfirmDialog>
      )}
    </section>
  );
}

function RuleText({ action, server, tool, when }: Rule): ReactNode {
  return (
    <>
      <span className="badge rules-action" data-tone={ACTION_TONES[action]}>
        {action}
      </span>
      <span className="rules-text">
        <ServerName name={server} />/<VisibleText text={tool} />
        <span className="muted">
          <VisibleText text={describeWhen(when)} />
        </span>
      </span>
    </>
  );
}

function showFlow({ from, to }: Flow): ReactNode {
  return (
    <span className="rules-text">
      <ServerName name={to} /> <span className="muted">may receive from</span>{" "}
      <ServerName name={describeSources([from])} />
    </span>
  );
}

export function RuleSection(props: ListProps<Rule>): ReactNode {
  return (
    <Section
      {...props}
      noun="rule"
      title="Tool rules"
      describe={describeRule}
      show={(rule) => <RuleText {...rule} />}
      alone={(rule) => ({ rules: [rule], flows: [] })}
      form={(rule, onClose) => <RuleForm rule={rule} onClose={onClose} />}
    />
  );
}

export function FlowSection(props: ListProps<Flow>): ReactNode {
  return (
    <Section
      {...props}
      noun="flow"
      title="Flows"
      describe={describeFlow}
      show={showFlow}
      alone={(flow) => ({ rules: [], flows: [flow] })}
      form={(flow, onClose) => <FlowForm flow={flow} onClose={onClose} />}
    />
  );
}
