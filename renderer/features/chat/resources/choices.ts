import type { Resource, ResourceTemplate } from "../../../../shared/catalogue.ts";

export type Choice = Resource | ResourceTemplate;

export function isTemplate(choice: Choice): choice is ResourceTemplate {
  return "uriTemplate" in choice;
}

export function addressOf(choice: Choice): string {
  return isTemplate(choice) ? choice.uriTemplate : choice.uri;
}

/** RFC 6570 drops an absent variable cleanly only from an expression that brings its own prefix, such as `{?q}`. */
export function isRequired(uriTemplate: string, variable: string): boolean {
  return [...uriTemplate.matchAll(/\{(?![#./;?&])\+?([^{}]*)\}/g)].some(([, names = ""]) =>
    names.split(",").some((name) => name.replace(/(\*|:\d+)$/, "").trim() === variable),
  );
}
