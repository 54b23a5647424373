import type { CallReview } from "../../../shared/call.ts";
import type { Mark } from "../../../shared/trust.ts";
import { restriction, ungrantedSources } from "../policy/decide.ts";
import { findMarks } from "../policy/marks.ts";
import type { StoredCall } from "../store/calls.ts";
import { suggestRules } from "../trust/suggest.ts";
import type { Services } from "../agent/services.ts";
import { rule, situationOf } from "./ruling.ts";
import { readEdit, shownOf } from "./shown.ts";

const MARKED_FROM_CHARACTERS = 1_000_000;

/** What a person is shown beside a waiting call. */
export function reviewOf(services: Services, call: StoredCall): CallReview {
  const { store, trust, servers } = services;
  const draft = store.calls.drafts.get(call.id);
  const edited = readEdit(draft?.edit ?? null);
  // Nothing is built on the model's arguments during an edit, not even while that is unreadable.
  const toSend = edited ? { ...call, arguments: "values" in edited ? edited.values : {} } : call;
  const situation = situationOf(services, toSend);
  const { server, tool, sources } = situation.call;
  const canAddRule = !situation.rulesProblem && !restriction(situation);
  return {
    call,
    shown: shownOf(call, draft?.edit ?? null),
    draft,
    edited,
    isOtherwiseAllowed: draft !== null && !call.problem && rule(services, call).action === "allow",
    ungrantedSources: ungrantedSources(situation),
    circle: [...new Set([...sources, server])].filter((name) => servers.find(name)),
    marks: marksIn(services, toSend),
    changes: call.definition ? trust.changesTo(server, call.definition) : [],
    suggestions: canAddRule ? suggestRules(situation.call, trust.readOnlyRules(server, tool)) : [],
  };
}

function marksIn({ store }: Services, call: StoredCall): Mark[] {
  if (!call.chatId || call.sources.every((source) => source === call.server)) return [];
  const read = store.contents.latestRead(call.chatId, MARKED_FROM_CHARACTERS);
  const typed = store.messages
    .branch(call.chatId)
    .flatMap(({ role, parts }) =>
      parts.flatMap((part) => (role === "user" && part.type === "text" ? [part.text] : [])),
    );
  const own = read.filter(({ source }) => source === call.server).map(({ text }) => text);
  const foreign = read.filter(({ source }) => source !== call.server && call.sources.includes(source));
  return findMarks(call.arguments, foreign, [...typed, ...own, JSON.stringify(call.definition)]);
}
