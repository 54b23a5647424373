export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;
export const MAX_CONTAINERS = 1_000_000;
export const MAX_VALUES = 4_000_000;
export const MAX_NESTING = 100;
export const MAX_TOOLS = 10_000;
export const MAX_RESOURCES = 100_000;
export const MAX_PAGES = 10_000;

export const TOO_LARGE = "The server's answer is larger than the limit of 64 MiB.";
export const TOO_MANY =
  "The server's answer has more than the limit of 4 million values, or 1 million objects and lists.";
export const TOO_DEEP = `nests deeper than the limit of ${MAX_NESTING} levels`;
