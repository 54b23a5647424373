import { create } from "zustand";
import { showView } from "./navigation.ts";

/** The model whose price Settings opens at. */
export const usePriceRequest = create<{ model: string | null }>(() => ({ model: null }));

export function editPrice(model: string): void {
  usePriceRequest.setState({ model });
  showView("settings");
}
