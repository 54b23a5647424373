import { EditorView } from "@codemirror/view";

const panel = { background: "var(--raised)", color: "var(--text)", fontFamily: "var(--font)" };

/** The page's stylesheets stop at the editor's shadow root, but its tokens are inherited. */
export const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--size-small)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.7", scrollbarWidth: "thin" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-gutters": { paddingLeft: "8px", border: "0", background: "var(--canvas)", color: "var(--text-muted)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLineGutter": { color: "var(--text)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "color-mix(in srgb, var(--accent) 25%, transparent)",
  },
  ".cm-selectionMatch, &.cm-focused .cm-matchingBracket": { background: "var(--selected)" },
  ".cm-specialChar": { color: "var(--danger)" },
  ".cm-tooltip": {
    ...panel,
    overflow: "hidden",
    border: "1px solid var(--line-strong)",
    borderRadius: "var(--radius)",
    boxShadow: "var(--shadow-high)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    maxWidth: "min(520px, 70vw)",
    maxHeight: "15em",
    fontFamily: "var(--font-mono)",
    scrollbarWidth: "thin",
    "& > li": { padding: "5px 10px" },
    "& > li[aria-selected]": { background: "var(--accent-wash)", color: "var(--text)" },
  },
  ".cm-completionDetail": { marginLeft: "12px", color: "var(--text-muted)", font: "1em var(--font)" },
  ".cm-diagnostic": { maxWidth: "420px", padding: "6px 10px" },
  ".cm-panels": { ...panel, borderColor: "var(--line)" },
  ".cm-textfield, .cm-button": {
    border: "1px solid var(--line-strong)",
    borderRadius: "var(--radius-small)",
    background: "var(--canvas)",
    color: "var(--text)",
    fontSize: "inherit",
  },
});
