export interface Job {
  kind: "image" | "pdf";
  bytes: Uint8Array;
}

/** What a model can have of one image or PDF. */
export interface Reading {
  image?: { mimeType: string; data: string };
  text?: string;
  /** What is missing and why, for the model and the person alike. */
  problem?: string;
}
