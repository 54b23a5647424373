import type { Carried } from "../../../shared/ipc-projects.ts";
import { bothAdmit } from "../../../shared/reach.ts";
import { describeSources } from "../../../shared/rule-text.ts";

/** What a person should know before a chat goes where `admitted` is the limit on providers. Often there is nothing. */
export function moveNotes({ providers, sources }: Carried, admitted: string[] | undefined): string[] {
  const limit = bothAdmit(providers, admitted);
  const notes = [];
  if (limit?.length === 0) {
    notes.push("The two limits have no provider in common, so you could only read it, even after another move.");
  } else if (limit) {
    notes.push(`Only ${new Intl.ListFormat("en-GB").format(limit)} may see it, even if it is moved again.`);
  }
  if (sources.length > 0) {
    notes.push(
      `What it has read from ${describeSources(sources)} gains no flow by the move, so passing it to another server may ask again.`,
    );
  }
  return notes;
}
