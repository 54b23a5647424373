import type { FrameLocator, Locator } from "@playwright/test";

export function fence(language: string, source: string | object): string {
  return `\`\`\`${language}\n${typeof source === "string" ? source : JSON.stringify(source, null, 1)}\n\`\`\`\n\n`;
}

/** Bars of the `total` of each `region` in a result. */
export function barsOf(id: string, more: object = {}): object {
  const encoding = { x: { field: "region", type: "nominal" }, y: { field: "total", type: "quantitative" } };
  return { data: { name: id }, mark: "bar", encoding, ...more };
}

/** A picture is drawn only once it is in sight. */
export async function drawingIn(figure: Locator): Promise<FrameLocator> {
  await figure.scrollIntoViewIfNeeded();
  return figure.frameLocator("iframe");
}
