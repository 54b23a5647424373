import type { EditorState } from "@codemirror/state";
import { create } from "zustand";

export interface Draft {
  /** The text with its undo history. */
  state: EditorState;
  /** What servers.json held when the draft began. */
  basedOn: string;
  /** What it holds now. */
  savedText: string;
}

const EMPTY_FILE = '{\n  "mcpServers": {\n    \n  }\n}\n';

/** A file's text as the editor shows it. */
export function editorTextOf(fileText: string): string {
  return fileText.trim() ? fileText.replace(/\r\n?/g, "\n") : EMPTY_FILE;
}

/** Outlives the editor, so that a look at another view loses nothing. */
export const useEditorDraft = create<{ draft: Draft | null }>(() => ({ draft: null }));

export function isUnsaved({ state, basedOn }: Draft): boolean {
  return state.doc.toString() !== editorTextOf(basedOn);
}

/** The editor knows one kind of line ending. The file keeps the kind that it had. */
export function fileTextOf({ state, basedOn }: Draft): string {
  return state.doc.sliceString(0, undefined, basedOn.includes("\r\n") ? "\r\n" : "\n");
}

export function updateEditorDraft(change: Partial<Draft>): void {
  useEditorDraft.setState(({ draft }) => ({ draft: draft && { ...draft, ...change } }));
}
