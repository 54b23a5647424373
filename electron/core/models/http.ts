import type { Endpoint } from "./providers.ts";

function credentials({ type, apiKey }: Endpoint): Record<string, string> {
  if (type === "anthropic") return { "x-api-key": apiKey, "anthropic-version": "2023-06-01" };
  if (type === "google") return { "x-goog-api-key": apiKey };
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

/** A request outside the AI SDK, with the endpoint's headers and no others. It fails in the shape that the SDK does. */
export async function send(endpoint: Endpoint, url: string, init: RequestInit): Promise<Response> {
  const headers = new Headers({ "content-type": "application/json", ...credentials(endpoint) });
  for (const [name, value] of Object.entries(endpoint.headers)) headers.set(name, value);
  const response = await endpoint.fetch(url, { ...init, headers: Object.fromEntries(headers) });
  if (response.ok) return response;
  throw Object.assign(new Error(response.statusText), {
    statusCode: response.status,
    responseHeaders: Object.fromEntries(response.headers),
    responseBody: await response.text(),
  });
}
