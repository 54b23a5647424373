import type { Mark, Review } from "../../../../shared/trust.ts";
import { restriction, ungrantedSources } from "../../policy/decide.ts";
import { findMarks } from "../../policy/marks.ts";
import type { StoredCall } from "../../store/calls.ts";
import { suggestRules } from "../../trust/suggest.ts";
import type { Services } from "../services.ts";
import { situationOf } from "./ruling.ts";

const MARKED_FROM_CHARACTERS = 1_000_000;

/** What a person is shown beside a waiting call. */
export function reviewOf(services: Services, call: StoredCall): Review {
  const { trust, servers } = services;
  const situation = situationOf(services, call);
  const { server, tool, sources } = situation.call;
  const canAddRule = !situation.rulesProblem && !restriction(situation);
  return {
    ungrantedSources: ungrantedSources(situation),
    circle: [...new Set([...sources, server])].filter((name) => servers.find(name)),
    marks: marksIn(services, call),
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
