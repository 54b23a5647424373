import type { Picks } from "../../shared/allowance.ts";
import { allowancesOf, batchOf, FEWEST_ROWS } from "../../shared/batch/batch.ts";
import { isLeftOut } from "../../shared/batch/drafts.ts";
import { type CallReview, type Decision, grantsMore } from "../../shared/call.ts";
import { plural } from "../../shared/format.ts";
import type { Api } from "../core/api/api.ts";
import { allowAsShown, showCall } from "./ask.ts";
import { tell } from "./output.ts";
import { type NumberedReview, showBatch } from "./show-batch.ts";

/** All of a row that its table shows and that can change. */
function versionOf({ shown, draft, ungrantedSources }: CallReview): string {
  return JSON.stringify([shown, isLeftOut(draft), ungrantedSources]);
}

function canBeSent({ draft, edited }: CallReview): boolean {
  return !isLeftOut(draft) && !(edited && "problem" in edited);
}

/** The table of one tool's calls, while they are decided. It is printed again only when it is no longer true. */
export class TerminalBatch {
  readonly #api: Api;
  readonly #numbers = new Map<string, number>();
  #printed = new Map<string, string>();
  #rows: NumberedReview[] = [];
  #key = "";

  constructor(api: Api) {
    this.#api = api;
  }

  /** Shows the first waiting call's table, if it has one, and gives the row that an answer for one call is about. */
  async show(chatId: string, first: CallReview): Promise<CallReview | null> {
    const key = batchOf(first);
    if (key !== this.#key) this.#numbers.clear();
    this.#key = key;
    const ids = this.#api.calls.waitingIn(chatId).flatMap(({ id, tool }) => (tool === first.call.tool ? id : []));
    const reviews = await this.#reviewsOf(ids);
    if (reviews.length < (this.#numbers.size > 0 ? 2 : FEWEST_ROWS)) return null;
    this.#rows = reviews.map((review) => {
      const number = this.#numbers.get(review.call.id) ?? this.#numbers.size + 1;
      this.#numbers.set(review.call.id, number);
      return { number, review };
    });
    if (this.#isAsPrinted(reviews)) showCall(this.#next.review);
    else this.#print();
    return this.#next.review;
  }

  async #reviewsOf(ids: string[]): Promise<CallReview[]> {
    const outcomes = await this.#api.calls.reviewAll(ids);
    return outcomes.flatMap((it) => ("call" in it && batchOf(it) === this.#key ? it : []));
  }

  #isAsPrinted(reviews: CallReview[]): boolean {
    return reviews.every((review) => this.#printed.get(review.call.id) === versionOf(review));
  }

  get #next(): NumberedReview {
    return this.#rows.find(({ review }) => !isLeftOut(review.draft)) ?? (this.#rows[0] as NumberedReview);
  }

  #print(): void {
    showBatch(this.#rows);
    this.#printed = new Map(this.#rows.map(({ review }) => [review.call.id, versionOf(review)]));
  }

  /** Stands before the answers for one call, which keep their meaning. */
  get question(): string {
    const chosen = this.#rows.filter(({ review }) => canBeSent(review)).length;
    const leftOut = this.#rows.filter(({ review }) => isLeftOut(review.draft)).length;
    const all = `all = allow the ${chosen} ticked${leftOut > 0 ? ` and deny the ${leftOut} left out` : ""}`;
    const others = "none [NOTE] = deny all, 2 5-7 = untick or tick rows, s 2 = show a row";
    return `Allow? ${all}, ${others}.\nOr for row ${this.#next.number} alone:`;
  }

  /** Acts on an answer for the table. Returns whether calls may have changed, so that the question must be made anew. */
  async answer(typed: string, picks: Picks): Promise<boolean> {
    const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/.exec(typed) ?? [];
    if (/^(all|none)$/i.test(word)) {
      if (/^all$/i.test(word) && rest) tell("Untick rows first, and then answer all.");
      else await this.#decide(word.toLowerCase() === "all", picks, rest);
      return !rest || word.toLowerCase() === "none";
    }
    const isShowing = word.toLowerCase() === "s";
    if (!isShowing && !/^\d/.test(word)) return false;
    const rows = this.#named(isShowing ? rest : typed);
    if (rows.length === 0) tell("Name rows that still wait by their numbers, such as 2 5-7.");
    if (isShowing) for (const { review } of rows) showCall(review);
    else this.#toggle(rows);
    return !isShowing && rows.length > 0;
  }

  /** None at all if any is mistyped, since the row that was meant would stay ticked. */
  #named(text: string): NumberedReview[] {
    const found = text.split(/[\s,]+/).map((range) => {
      const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(range) ?? [];
      return this.#rows.filter(({ number }) => number >= Number(from) && number <= Number(to));
    });
    return found.some((rows) => rows.length === 0) ? [] : [...new Set(found.flat())];
  }

  #toggle(rows: NumberedReview[]): void {
    for (const [leaves, some] of Map.groupBy(rows, ({ review }) => !isLeftOut(review.draft))) {
      this.#api.calls.leaveOut(
        some.map(({ review }) => review.call.id),
        leaves,
      );
    }
  }

  async #decide(isAllowing: boolean, picks: Picks, note: string): Promise<void> {
    const { calls } = this.#api;
    const reviews = this.#rows.map(({ review }) => review);
    if (!this.#isAsPrinted(await this.#reviewsOf(reviews.map(({ call }) => call.id))))
      throw new Error("Some rows have changed since they were shown, so nothing was decided. Look at them again.");
    const chosen = isAllowing ? reviews.filter(canBeSent) : [];
    const allowances = allowancesOf(chosen, this.#next.review, picks, "once");
    const batchNote = note || reviews.find(({ draft }) => draft?.batchNote)?.draft?.batchNote;
    const decided: [CallReview, Decision][] = [
      ...reviews
        .filter(({ draft }) => !isAllowing || isLeftOut(draft))
        .map((it): [CallReview, Decision] => [
          it,
          { action: "deny", shown: it.shown, note: it.draft?.note || batchNote },
        ]),
      ...chosen.map((it, index): [CallReview, Decision] => [it, { ...allowAsShown(it), ...allowances[index] }]),
    ];
    const { inTurn = [], together = [] } = Object.groupBy(decided, ([{ call }, decision]) =>
      (decision.action === "allow" && call.problem) || grantsMore(decision) ? "inTurn" : "together",
    );
    const refusals = await calls.decideAll(together.map(([{ call }, decision]) => ({ callId: call.id, decision })));
    if (refusals[0]) tell(`${plural(refusals.length, "call")} could not be decided. ${refusals[0].error}`);
    for (const [{ call }, decision] of inTurn) await calls.decide(call.id, decision);
  }
}
