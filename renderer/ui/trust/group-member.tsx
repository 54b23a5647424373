import * as listbox from "@zag-js/listbox";
import { normalizeProps, useMachine } from "@zag-js/react";
import { ArrowLeft, ArrowRight } from "lucide-react";
import { type KeyboardEvent, memo, type ReactNode, useId, useMemo, useState } from "react";
import { plural } from "../../../shared/format.ts";
import { CAUTIONS, canBeRead, type GroupMember, type GroupTool } from "../../../shared/grants.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { ATTACHMENTS, IMPORTED } from "../../../shared/trust.ts";
import { ServerName } from "../server-name.tsx";
import { VisibleText } from "../visible-text.tsx";

const OWN_NAMES = new Map([
  [ATTACHMENTS, "Attached files"],
  [IMPORTED, "Imported chats"],
]);

interface ToolListProps {
  member: GroupMember;
  isReads: boolean;
  tools: GroupTool[];
  onMove(tool: GroupTool): void;
}

/** One stop for the Tab key. A click, Enter, Space or the arrow that points at the other list moves a tool there. */
function ToolList({ member, isReads, tools, onMove }: ToolListProps): ReactNode {
  const [marked, setMarked] = useState(0);
  const count = tools.length;
  const position = Math.min(marked, count - 1);
  const move = (tool?: GroupTool): unknown => tool && canBeRead(member, tool) && onMove(tool);
  // Zag is given positions, because it puts a value into an element's id.
  const collection = useMemo(
    () => listbox.collection({ items: Array.from({ length: count }, (_, index) => String(index)) }),
    [count],
  );
  const service = useMachine(listbox.machine, {
    id: useId(),
    collection,
    value: [],
    typeahead: false,
    highlightedValue: count > 0 ? String(position) : null,
    onHighlightChange: ({ highlightedIndex }) => setMarked(Math.max(0, highlightedIndex)),
    onSelect: ({ value }) => move(tools[Number(value)]),
  });
  const api = listbox.connect(service, normalizeProps);
  const content = api.getContentProps();
  const [title, Arrow, key] = isReads ? ["Reads", ArrowRight, "ArrowRight"] : ["Changes", ArrowLeft, "ArrowLeft"];

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>): void {
    const moves = [key, "Enter", " "].includes(event.key);
    if (!moves) content.onKeyDown?.(event);
    else event.preventDefault();
    if (moves && !event.repeat) move(tools[position]);
  }

  return (
    <div className="group-list">
      <h4 className="section-title">{title}</h4>
      <div
        {...content}
        role="listbox"
        aria-label={revealHidden(`${title} of ${member.name}`)}
        aria-labelledby={undefined}
        aria-description={`Enter moves a tool to ${isReads ? "Changes" : "Reads"}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
        // The second click of a double click would land on the tool that has moved up.
        onClickCapture={(event) => event.detail > 1 && event.preventDefault()}
      >
        {tools.map((tool, index) => (
          <div
            key={tool.name}
            {...api.getItemProps({ item: String(index) })}
            role="option"
            tabIndex={-1}
            className="row group-tool"
            title={revealHidden(`${tool.name}\n${tool.description}`)}
            aria-selected={index === position}
            aria-disabled={!canBeRead(member, tool) || undefined}
          >
            <span className="truncate group-tool-name">
              <VisibleText text={tool.name} />
            </span>
            {tool.caution ? (
              <span
                className="badge truncate"
                data-tone={isReads || ["changed", "unaccepted"].includes(tool.caution) ? "warning" : "neutral"}
              >
                {CAUTIONS[tool.caution]}
              </span>
            ) : (
              <span className="hint truncate">{revealHidden(tool.description.replace(/\s+/g, " "))}</span>
            )}
            {canBeRead(member, tool) && <Arrow className="push" />}
          </div>
        ))}
      </div>
    </div>
  );
}

function summaryOf({ name, tools, isTicked, isProduction }: GroupMember): string {
  if (OWN_NAMES.has(name)) return "";
  if (isProduction) return "Production: its tools still ask";
  if (tools.length === 0) return "No tools are known";
  const reads = tools.filter(({ isRead }) => isRead).length;
  return isTicked
    ? `${plural(reads, "read")} · ${plural(tools.length - reads, "change")}`
    : plural(tools.length, "tool");
}

/** What the person has changed of one member. `reads` says for a tool whether it is one. */
export interface Correction {
  isTicked?: boolean;
  reads?: ReadonlyMap<string, boolean>;
}

export function corrected(member: GroupMember, { isTicked = member.isTicked, reads }: Correction = {}): GroupMember {
  const isRead = (tool: GroupTool): boolean => canBeRead(member, tool) && (reads?.get(tool.name) ?? tool.isRead);
  return { ...member, isTicked, tools: member.tools.map((tool) => ({ ...tool, isRead: isRead(tool) })) };
}

export function holds(name: string, filter: string): boolean {
  return name.toLowerCase().includes(filter.trim().toLowerCase());
}

interface GroupMemberProps {
  offered: GroupMember;
  correction: Correction | undefined;
  filter: string;
  onCorrect(name: string, correction: Correction): void;
}

function Section({ offered, correction, filter, onCorrect }: GroupMemberProps): ReactNode {
  const member = corrected(offered, correction);
  const { name, tools, isTicked, isProduction } = member;
  const isOpen = isTicked && !isProduction && tools.length > 0;
  const found = tools.filter((tool) => holds(name, filter) || holds(tool.name, filter));
  const sort = (reads: [string, boolean][]): void => onCorrect(name, { reads: new Map(reads) });
  return (
    <section className="group-member">
      <div className="row group-heading">
        <h3>
          <label className="row">
            <input
              type="checkbox"
              checked={isTicked}
              onChange={({ target }) => onCorrect(name, { isTicked: target.checked })}
            />
            <span className="truncate">{OWN_NAMES.get(name) ?? <ServerName name={name} />}</span>
          </label>
        </h3>
        <span className="hint">{summaryOf(member)}</span>
        {isOpen && tools.some((tool) => tool.isRead !== tool.isProposed) && (
          <button
            type="button"
            className="link hint push"
            onClick={() => sort(tools.map((tool) => [tool.name, tool.isProposed]))}
          >
            Sort as proposed
          </button>
        )}
      </div>
      {isOpen && (
        <div className="group-lists">
          {[true, false].map((isReads) => (
            <ToolList
              key={String(isReads)}
              member={member}
              isReads={isReads}
              tools={found.filter((tool) => tool.isRead === isReads)}
              onMove={(tool) => sort([[tool.name, !isReads]])}
            />
          ))}
        </div>
      )}
    </section>
  );
}

/** A correction draws only its own server again. */
export const GroupMemberSection = memo(Section);
