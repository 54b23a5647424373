import { type Model, ModelError } from "./model.ts";
import { brokeOff, explainProviderError, type ProviderPlace } from "./provider-errors.ts";

/** Holds an adapter to the contract of `Model`: it finishes or fails plainly, and never waits for ever. */
export function watched(model: Model, place: ProviderPlace, idleSeconds: number): Model {
  return {
    async *step(request, signal) {
      const hangUp = new AbortController();
      const timer = setTimeout(() => hangUp.abort(), idleSeconds * 1_000);
      try {
        for await (const event of model.step(request, AbortSignal.any([signal, hangUp.signal]))) {
          timer.refresh();
          if (event.type !== "progress") yield event;
          if (event.type === "finish") return;
        }
        throw brokeOff(place.name);
      } catch (error) {
        signal.throwIfAborted();
        if (!hangUp.signal.aborted) throw explainProviderError(error, place);
        const advice = 'Continue to ask again, or raise its "idleSeconds" in settings.json.';
        throw new ModelError("network", `${place.name} sent nothing for ${idleSeconds} s. ${advice}`);
      } finally {
        clearTimeout(timer);
        // The provider would otherwise go on writing, and charging for, an answer that nobody reads.
        hangUp.abort();
      }
    },
  };
}
