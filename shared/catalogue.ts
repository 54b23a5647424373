import type { Content } from "./content.ts";

export interface Resource {
  server: string;
  uri: string;
  name: string;
  description?: string;
  mimeType?: string;
  size?: number;
}

export interface ResourceTemplate {
  server: string;
  uriTemplate: string;
  name: string;
  description?: string;
  variables: string[];
}

export interface Prompt {
  server: string;
  name: string;
  title?: string;
  description: string;
  arguments: { name: string; description: string; required: boolean }[];
}

export interface PromptMessage {
  role: "user" | "assistant";
  content: Content;
}

/** Servers whose list could not be had. The others' items are there all the same. */
export type ListProblems = { server: string; message: string }[];
