import { useEffect, useState } from "react";
import { messageOf } from "../../../shared/errors.ts";
import type { ListedModel, ProviderSummary } from "../../../shared/settings.ts";
import { request } from "../../bridge/request.ts";

interface Listings {
  listed: ReadonlyMap<string, ListedModel[]>;
  problems: ReadonlyMap<string, string>;
}

/** Asks each provider for its models. A slow or broken one holds up no other. */
export function useListings(providers: ProviderSummary[]): Listings {
  const [listed, setListed] = useState<Listings["listed"]>(new Map());
  const [problems, setProblems] = useState<Listings["problems"]>(new Map());
  useEffect(() => {
    let isCurrent = true;
    setProblems(new Map());
    for (const { name } of providers) {
      request("models.list", { name }).then(
        (models) => isCurrent && setListed((others) => new Map(others).set(name, models)),
        (error) => isCurrent && setProblems((others) => new Map(others).set(name, messageOf(error))),
      );
    }
    return () => {
      isCurrent = false;
    };
  }, [providers]);
  return { listed, problems };
}
