import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverOAuthServerInfo,
  resourceUrlFromServerUrl,
} from "@modelcontextprotocol/client";
import type { Fetch } from "../../base/network.ts";

/** What a server's `WWW-Authenticate` header said. */
export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
}

/** Who issues a server's tokens, and for what. */
export interface Authority {
  metadata: AuthorizationServerMetadata;
  /** The resource indicator, which binds tokens to this server. */
  resource: string;
  suggestedScopes: string[];
}

export function scopesIn(scope: string | undefined): string[] {
  return scope?.split(" ").filter(Boolean) ?? [];
}

/** Asked afresh each time, because a server can move to another issuer. */
export async function discover(url: URL, challenge: Challenge, fetchFn: Fetch): Promise<Authority> {
  const { resourceMetadataUrl } = challenge;
  const found = await discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn });
  const { authorizationServerMetadata: metadata, resourceMetadata } = found;
  const requestedResource = resourceUrlFromServerUrl(url);
  const resource = resourceMetadata?.resource ?? requestedResource.origin + requestedResource.pathname;
  if (!checkResourceAllowed({ requestedResource, configuredResource: resource })) {
    throw new Error(`The server asks for a token meant for another address, ${resource}.`);
  }
  if (!metadata) {
    throw new Error(
      'The server does not say how to sign in with OAuth. It may need a token in the entry\'s "headers".',
    );
  }
  const suggestedScopes = challenge.scope ? scopesIn(challenge.scope) : (resourceMetadata?.scopes_supported ?? []);
  return { metadata, resource, suggestedScopes };
}
