import { create } from "zustand";
import type { Entry } from "../../../../shared/form-fields.ts";
import { useInbox } from "../../../state/inbox.ts";

interface Answering {
  /** Of several questions, the one that the person has turned to. */
  chosenId: string | null;
  /** By question id and field name. They outlive the dialog, so that looking at another chat does not undo them. */
  entries: Record<string, ReadonlyMap<string, Entry>>;
}

export const useAnswering = create<Answering>(() => ({ chosenId: null, entries: {} }));

export function chooseQuestion(chosenId: string): void {
  useAnswering.setState({ chosenId });
}

export function setEntry(questionId: string, name: string, entry: Entry): void {
  useAnswering.setState(({ entries }) => ({
    entries: { ...entries, [questionId]: new Map(entries[questionId]).set(name, entry) },
  }));
}

useInbox.subscribe(({ questions }, previous) => {
  if (questions === previous.questions) return;
  const kept = Object.entries(useAnswering.getState().entries).filter(([id]) => questions.some((it) => it.id === id));
  useAnswering.setState({ entries: Object.fromEntries(kept) });
});
