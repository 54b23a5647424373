import type { McpUiHostContext, McpUiStyles, McpUiStyleVariableKey } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { Call } from "../../../shared/call.ts";
import { rounded } from "../../../shared/json.ts";

export const MAX_INLINE_HEIGHT = 640;
export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/** Foyer's design tokens, under the names that MCP Apps gives them. */
const TOKENS: Partial<Record<McpUiStyleVariableKey, string>> = {
  "--color-background-primary": "--canvas",
  "--color-background-secondary": "--sunken",
  "--color-background-tertiary": "--chrome",
  "--color-background-inverse": "--text",
  "--color-background-ghost": "--hover",
  "--color-background-info": "--accent-wash",
  "--color-background-danger": "--danger-wash",
  "--color-background-success": "--success-wash",
  "--color-background-warning": "--warning-wash",
  "--color-background-disabled": "--hover",
  "--color-text-primary": "--text",
  "--color-text-secondary": "--text-soft",
  "--color-text-tertiary": "--text-muted",
  "--color-text-inverse": "--canvas",
  "--color-text-ghost": "--text-muted",
  "--color-text-info": "--accent-text",
  "--color-text-danger": "--danger",
  "--color-text-success": "--success",
  "--color-text-warning": "--warning",
  "--color-text-disabled": "--text-muted",
  "--color-border-primary": "--line-strong",
  "--color-border-secondary": "--line",
  "--color-border-tertiary": "--line",
  "--color-border-inverse": "--text-soft",
  "--color-border-ghost": "--hover",
  "--color-border-info": "--accent-text",
  "--color-border-danger": "--danger",
  "--color-border-success": "--success",
  "--color-border-warning": "--warning",
  "--color-border-disabled": "--line",
  "--color-ring-primary": "--accent-text",
  "--color-ring-secondary": "--text-muted",
  "--color-ring-inverse": "--canvas",
  "--color-ring-info": "--accent-text",
  "--color-ring-danger": "--danger",
  "--color-ring-success": "--success",
  "--color-ring-warning": "--warning",
  "--font-sans": "--font",
  "--font-mono": "--font-mono",
  "--font-text-sm-size": "--size",
  "--font-text-xs-size": "--size-small",
  "--font-text-md-size": "--size-reading",
  "--border-radius-sm": "--radius-small",
  "--border-radius-md": "--radius",
  "--border-radius-lg": "--radius-large",
  "--shadow-sm": "--shadow-low",
  "--shadow-lg": "--shadow-high",
};

function styleVariables(): McpUiStyles {
  const style = getComputedStyle(document.documentElement);
  const entries = Object.entries(TOKENS).map(([name, token]) => [name, style.getPropertyValue(token)]);
  return Object.fromEntries(entries);
}

export interface Placement {
  isFullSize: boolean;
  canBeFullSize: boolean;
  width: number;
  height: number;
}

export function hostContext({ id, definition }: Call, placement: Placement): McpUiHostContext {
  const { isFullSize, canBeFullSize, width, height } = placement;
  const tool = definition && {
    name: definition.name,
    title: definition.title,
    description: definition.description,
    inputSchema: { ...rounded(definition.inputSchema), type: "object" as const },
  };
  return {
    toolInfo: tool ? { id, tool } : undefined,
    theme: darkScheme.matches ? "dark" : "light",
    styles: { variables: styleVariables() },
    displayMode: isFullSize ? "fullscreen" : "inline",
    availableDisplayModes: canBeFullSize ? ["inline", "fullscreen"] : ["inline"],
    containerDimensions: isFullSize ? { width, height } : { width, maxHeight: MAX_INLINE_HEIGHT },
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    platform: "desktop",
    deviceCapabilities: { touch: navigator.maxTouchPoints > 0, hover: matchMedia("(hover: hover)").matches },
  };
}
