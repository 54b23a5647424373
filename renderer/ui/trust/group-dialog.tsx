import "./group-dialog.css";
import { type ReactNode, useCallback, useId, useState } from "react";
import { describeDuration } from "../../../shared/allowance.ts";
import { plural } from "../../../shared/format.ts";
import { canBeRead, choiceOf, type GroupMember, type GroupOffer } from "../../../shared/grants.ts";
import { revealHidden } from "../../../shared/hidden-characters.ts";
import { ATTACHMENTS } from "../../../shared/trust.ts";
import { useEventCount } from "../../bridge/events.ts";
import { request } from "../../bridge/request.ts";
import { useAction } from "../../bridge/use-action.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { Button } from "../button.tsx";
import { InlineError } from "../callout.tsx";
import { DecisionButton } from "../decision-button.tsx";
import { Modal } from "../modal.tsx";
import { Loading } from "../states.tsx";
import { useSettled } from "../use-settled.ts";
import { Choice } from "./choice.tsx";
import { GroupMemberSection } from "./group-member.tsx";

const RELOADING_EVENTS = ["servers", "trust", "projects", "changed_elsewhere"] as const;
/** With more servers and tools than this, they can be filtered. */
const FEW_ROWS = 40;

type GroupDialogProps = ({ project: string; chatId?: undefined } | { chatId: string; project?: undefined }) & {
  /** Members to tick beside those that were chosen before. */
  adding?: string[];
  /** Nothing is confirmed if it rejects. */
  beforeConfirm?(): Promise<void>;
  onClose(): void;
};

/** The person's corrections, by server and by server and tool. They are kept when the offer is loaded again. */
type Corrections = ReadonlyMap<string, boolean>;

const keyOf = (...names: string[]): string => JSON.stringify(names);

function corrected(member: GroupMember, corrections: Corrections): GroupMember {
  const tools = member.tools.map((tool) => ({
    ...tool,
    isRead: canBeRead(member, tool) && (corrections.get(keyOf(member.name, tool.name)) ?? tool.isRead),
  }));
  return { ...member, tools, isTicked: corrections.get(keyOf(member.name)) ?? member.isTicked };
}

function summaryOf(members: GroupMember[]): string {
  const servers = members.filter(({ name, isTicked }) => isTicked && name !== ATTACHMENTS);
  const reads = servers.flatMap(({ tools }) => tools.filter(({ isRead }) => isRead));
  return `${plural(servers.length, "server")} · ${plural(reads.length, "read")}`;
}

function GroupForm(props: GroupDialogProps & { offers: [GroupOffer, ...GroupOffer[]] }): ReactNode {
  const { offers, chatId, adding = [], beforeConfirm, onClose } = props;
  const id = useId();
  const [project, setProject] = useState(offers[0].project);
  const [corrections, setCorrections] = useState<Corrections>(new Map(adding.map((name) => [keyOf(name), true])));
  const [filter, setFilter] = useState("");
  const { isBusy, error, clearError, run } = useAction();
  const offer = offers.find((it) => it.project === project) ?? offers[0];
  const isSettled = useSettled(offers.flatMap(({ members }) => members.map(({ shown }) => shown)).join());
  // Those that start ticked come first, and none moves when it is ticked.
  const isFirst = ({ name, isTicked }: GroupMember): number => Number(isTicked || adding.includes(name));
  const members = offer.members.toSorted((a, b) => isFirst(b) - isFirst(a)).map((it) => corrected(it, corrections));

  const holds = ({ name }: { name: string }): boolean => name.toLowerCase().includes(filter.trim().toLowerCase());
  const found = members.filter((member) => holds(member) || member.tools.some(holds));
  const rows = members.reduce((count, { tools }) => count + 1 + tools.length, 0);

  function correct(changes: [key: string, isOn: boolean][]): void {
    clearError();
    setCorrections(new Map([...corrections, ...changes]));
  }

  async function confirm(): Promise<void> {
    await beforeConfirm?.();
    await request("group.confirm", choiceOf({ ...offer, members }, chatId));
    onClose();
  }

  return (
    <>
      {rows > FEW_ROWS && (
        <div className="row group-filter">
          <input
            type="search"
            className="input"
            aria-label="Filter servers and tools"
            placeholder="Filter servers and tools"
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
          />
          <Button
            variant="quiet"
            onClick={() => correct(found.filter((it) => !it.isProduction).map(({ name }) => [keyOf(name), true]))}
          >
            Tick all
          </Button>
          <Button variant="quiet" onClick={() => correct(found.map(({ name }) => [keyOf(name), false]))}>
            Untick all
          </Button>
        </div>
      )}
      <div className="modal-body group-members">
        {found.map((member) => (
          <GroupMemberSection
            key={member.name}
            member={member}
            isShown={holds(member) ? () => true : holds}
            onTick={(isTicked) => correct([[keyOf(member.name), isTicked]])}
            onSort={(tools) => correct(tools.map(({ name, isRead }) => [keyOf(member.name, name), isRead]))}
          />
        ))}
        {found.length === 0 && <p className="muted group-note">No server or tool matches.</p>}
        <p className="hint group-note">
          Sorted by what the servers claim and by the tools' names. Foyer cannot check either.
        </p>
      </div>
      <div className="stack modal-actions" data-settled={isSettled}>
        <InlineError error={error} />
        <div className="row group-actions">
          {offers.length > 1 ? (
            <div className="row choices" role="radiogroup" aria-label="For how long">
              {offers.map((it) => (
                <Choice
                  key={keyOf(it.project ?? "")}
                  name={id}
                  label={describeDuration(it.project === null ? "chat" : "project", it.project)}
                  checked={it === offer}
                  onChange={() => setProject(it.project)}
                />
              ))}
            </div>
          ) : (
            <p className="truncate">
              {revealHidden(describeDuration(offer.project === null ? "chat" : "project", offer.project))}
            </p>
          )}
          <p className="hint push" role="status">
            {summaryOf(members)}
          </p>
          <Button onClick={onClose}>Cancel</Button>
          <DecisionButton variant="primary" aria-disabled={isBusy || undefined} onDecide={() => run(confirm)}>
            Confirm
          </DecisionButton>
        </div>
      </div>
    </>
  );
}

/** The one decision, for a project or for a chat: these servers work together, and their reading tools run unasked. */
export function GroupDialog(props: GroupDialogProps): ReactNode {
  const { chatId, project, onClose } = props;
  const version = useEventCount(RELOADING_EVENTS);
  const loaded = useLoaded(
    useCallback(
      () => request("group.offers", chatId ? { chatId } : { project: project ?? "" }),
      [chatId, project, version],
    ),
  );
  const [first, ...others] = loaded.status === "ready" ? loaded.value : [];
  return (
    <Modal
      title="Let servers work together"
      subtitle="What one of them returns may go to the others. Reads run without asking, and changes still ask."
      onClose={onClose}
    >
      {first ? (
        <GroupForm {...props} offers={[first, ...others]} />
      ) : (
        <div className="modal-body group-waiting">
          {loaded.status === "failed" ? <InlineError error={loaded.error} /> : <Loading />}
        </div>
      )}
    </Modal>
  );
}
