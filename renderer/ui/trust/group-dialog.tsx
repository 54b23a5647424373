import "./group-dialog.css";
import { type ReactNode, useCallback, useDeferredValue, useId, useState } from "react";
import { describeDuration } from "../../../shared/allowance.ts";
import { plural } from "../../../shared/format.ts";
import { choiceOf, type GroupMember, type GroupOffer } from "../../../shared/grants.ts";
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
import { ServerNames } from "../server-name.tsx";
import { Loading } from "../states.tsx";
import { useSettled } from "../use-settled.ts";
import { Choice } from "./choice.tsx";
import { type Correction, corrected, GroupMemberSection, holds } from "./group-member.tsx";

const RELOADING_EVENTS = ["servers", "trust", "projects", "changed_elsewhere"] as const;
/** With more servers and tools than this, they can be filtered. */
const FEW_ROWS = 40;
const FIRST_MEMBERS = 8;
const FEW_NAMES = 6;

type GroupDialogProps = ({ project: string; chatId?: undefined } | { chatId: string; project?: undefined }) & {
  /** Members to tick beside those that were chosen before. */
  adding?: string[];
  /** Nothing is confirmed if it rejects. */
  beforeConfirm?(): Promise<void>;
  onClose(): void;
};

/** Names the servers, since most of them are scrolled out of sight when Confirm is pressed. */
function summaryOf(members: GroupMember[]): ReactNode {
  const servers = members.filter(({ name, isTicked }) => isTicked && name !== ATTACHMENTS);
  const reads = servers.flatMap(({ tools }) => tools.filter(({ isRead }) => isRead));
  return (
    <>
      {servers.length > FEW_NAMES ? (
        plural(servers.length, "server")
      ) : (
        <ServerNames names={servers.map(({ name }) => name)} />
      )}
      {` · ${plural(reads.length, "read")}`}
    </>
  );
}

function GroupForm(props: GroupDialogProps & { offers: [GroupOffer, ...GroupOffer[]] }): ReactNode {
  const { offers, chatId, adding = [], beforeConfirm, onClose } = props;
  const id = useId();
  const [project, setProject] = useState(offers[0].project);
  // By member, and kept when the offer is loaded again.
  const [corrections, setCorrections] = useState(
    new Map<string, Correction>(adding.map((name) => [name, { isTicked: true }])),
  );
  const [filter, setFilter] = useState("");
  const { isBusy, error, run } = useAction();
  const offer = offers.find((it) => it.project === project) ?? offers[0];
  const isSettled = useSettled(offers.flatMap(({ members }) => members.map(({ shown }) => shown)).join());
  // Those that start ticked come first, and none moves when it is ticked.
  const isFirst = ({ name, isTicked }: GroupMember): number => Number(isTicked || adding.includes(name));
  const listed = offer.members.toSorted((a, b) => isFirst(b) - isFirst(a));
  const members = listed.map((member) => corrected(member, corrections.get(member.name)));
  const found = listed.filter((member) => [member, ...member.tools].some(({ name }) => holds(name, filter)));
  const rows = members.reduce((count, { tools }) => count + 1 + tools.length, 0);
  // The first few are drawn at once, and the rest without holding up the window.
  const drawn = useDeferredValue(Number.POSITIVE_INFINITY, FIRST_MEMBERS);

  const correct = useCallback((name: string, { isTicked, reads }: Correction): void => {
    setCorrections((all) => {
      const before = all.get(name);
      const after = {
        isTicked: isTicked ?? before?.isTicked,
        reads: new Map([...(before?.reads ?? []), ...(reads ?? [])]),
      };
      return new Map(all).set(name, after);
    });
  }, []);

  function tickAll(isTicked: boolean): void {
    for (const { name, isProduction } of found) if (!isProduction || !isTicked) correct(name, { isTicked });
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
          <Button variant="quiet" onClick={() => tickAll(true)}>
            Tick all
          </Button>
          <Button variant="quiet" onClick={() => tickAll(false)}>
            Untick all
          </Button>
        </div>
      )}
      <div className="modal-body group-members">
        {found.slice(0, drawn).map((member) => (
          <GroupMemberSection
            key={member.name}
            offered={member}
            correction={corrections.get(member.name)}
            filter={filter}
            onCorrect={correct}
          />
        ))}
        {found.length === 0 && <p className="muted group-note">No server or tool matches.</p>}
        <p className="hint group-note">
          Sorted by what the servers claim and by the tools' names. Foyer cannot check either.
        </p>
      </div>
      <div className="stack modal-actions" data-settled={isSettled}>
        <InlineError error={error} />
        {offer.project === null && offers.some((it) => it !== offer && it.isConfirmed) && (
          <p className="hint">The project's own group holds in this chat as well.</p>
        )}
        <div className="row group-actions">
          {offers.length > 1 ? (
            <div className="row choices" role="radiogroup" aria-label="For how long">
              {offers.map((it) => (
                <Choice
                  key={it.project ?? ""}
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
          <p className="hint wrap push" role="status">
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
