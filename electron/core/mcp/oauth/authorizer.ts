import { extractWWWAuthenticateParams } from "@modelcontextprotocol/client";
import { messageOf } from "../../../../shared/errors.ts";
import { type Fetch, networkFaultOf } from "../../base/network.ts";
import { SignInNeeded, StepError } from "../errors.ts";
import type { RemoteLaunch } from "../launch/launch.ts";
import type { Account } from "./account.ts";
import { scopesIn } from "./discovery.ts";
import { type Credentials, grantToClient, isRefusal, mayRunUnattended, refresh } from "./grants.ts";

/** Puts one entry's token on its requests, and renews it when that needs no person. */
export class Authorizer {
  readonly #account: Account;
  readonly #launch: RemoteLaunch;
  /** From the client credentials grant. They can be had again at any time, so they are never stored. */
  #unattended: Credentials | undefined;

  constructor(account: Account, launch: RemoteLaunch) {
    this.#account = account;
    this.#launch = launch;
  }

  async #current(): Promise<Credentials | undefined> {
    return (await this.#account.credentialsFor(this.#launch.url)) ?? this.#unattended;
  }

  async #refreshed(credentials: Credentials): Promise<Credentials | undefined> {
    const account = this.#account;
    try {
      const renewed = credentials.refreshToken && (await refresh(credentials, this.#launch.oauth, account.issuerFetch));
      if (renewed) await account.save(renewed);
      return renewed || undefined;
    } catch (error) {
      if (!isRefusal(error)) {
        const reason = `The sign-in could not be renewed at ${credentials.metadata.issuer}: ${networkFaultOf(error)?.reason ?? messageOf(error).slice(0, 300)}`;
        throw new StepError("network", reason, "The sign-in is kept. Check the network, then try again.");
      }
      await account.save({ ...credentials, refreshToken: undefined, renewAt: undefined });
      return undefined;
    }
  }

  async #grantedUnattended(moreScopes: string[]): Promise<Credentials | undefined> {
    const { url, oauth } = this.#launch;
    try {
      const { authority, bind } = await this.#account.authorityFor(this.#launch);
      if (!oauth.grant && !authority.metadata.grant_types_supported?.includes("client_credentials")) return undefined;
      const scopes = [
        ...new Set([...(this.#unattended?.scopes ?? oauth.scopes ?? authority.suggestedScopes), ...moreScopes]),
      ];
      this.#unattended = await grantToClient(url, authority, scopes, oauth, this.#account.issuerFetch);
      bind();
      this.#account.hide(this.#unattended);
      return this.#unattended;
    } catch (error) {
      if (error instanceof StepError) throw error;
      const fault = networkFaultOf(error);
      if (fault)
        throw new StepError(
          "network",
          `The issuer of tokens cannot be reached: ${fault.reason}.`,
          "Check the network.",
        );
      const mayNeedPerson =
        !oauth.grant &&
        /unauthorized_client|unsupported_grant_type|invalid_request/.test((error as { code?: string }).code ?? "");
      if (mayNeedPerson) return undefined;
      throw new StepError(
        "sign-in",
        `The client credentials were refused: ${messageOf(error).slice(0, 300)}`,
        'Check the entry\'s "oauth".',
      );
    }
  }

  /** A refresh token works once. Under the lock, those who come second find that the first has renewed. */
  #renew(stale: Credentials | undefined, moreScopes: string[] = []): Promise<Credentials | undefined> {
    return this.#account.exclusively(async () => {
      const current = await this.#current();
      if (current && current.accessToken !== stale?.accessToken) return current;
      if (current && current !== this.#unattended) return moreScopes.length > 0 ? undefined : this.#refreshed(current);
      return mayRunUnattended(this.#launch.oauth) ? this.#grantedUnattended(moreScopes) : undefined;
    });
  }

  /** Sends again only after a 401 or a 403, by which the server has said that it did nothing. */
  wrap(fetch: Fetch): Fetch {
    return async (address, init) => {
      const headers = new Headers(init?.headers);
      if (headers.has("authorization") || new URL(address).origin !== this.#launch.url.origin)
        return fetch(address, init);
      let credentials = await this.#current();
      if (credentials?.renewAt && credentials.renewAt < Date.now())
        credentials = (await this.#renew(credentials)) ?? credentials;

      const retriedAfter = new Set<number>();
      for (;;) {
        if (credentials) headers.set("authorization", `Bearer ${credentials.accessToken}`);
        const response = await fetch(address, { ...init, headers: Object.fromEntries(headers) });
        if (response.status !== 401 && response.status !== 403) return response;
        const { error, scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
        if (response.status === 403 && error !== "insufficient_scope") return response;
        await response.body?.cancel();
        this.#account.challenge = {
          scope,
          resourceMetadataUrl: resourceMetadataUrl ?? this.#account.challenge.resourceMetadataUrl,
        };

        const required = response.status === 403 ? scopesIn(scope) : [];
        const renewed = retriedAfter.has(response.status) ? undefined : await this.#renew(credentials, required);
        retriedAfter.add(response.status);
        if (!renewed && credentials) await this.#account.markRefused(credentials);
        if (!renewed) throw signInNeeded(credentials, required);
        credentials = renewed;
      }
    };
  }
}

function signInNeeded(credentials: Credentials | undefined, required: string[]): SignInNeeded {
  const lacking = required.filter((scope) => !credentials?.scopes.includes(scope));
  const missing = lacking.length > 0 ? lacking : required;
  if (missing.length > 0)
    return new SignInNeeded(`The server needs more access: the scope ${missing.join(", ")}.`, missing);
  return new SignInNeeded(credentials ? "The sign-in has expired or was revoked." : "The server needs you to sign in.");
}
