import { create } from "zustand";

/** False until the core's first answers are in the stores. Till then the window holds only a composer. */
export const useHasStarted = create<boolean>(() => false);
