/** The colour families of tokens.css. */
export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";
