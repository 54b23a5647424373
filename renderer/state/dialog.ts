import { create } from "zustand";

type DialogName = "diagnostics" | "palette" | "shortcuts" | "spelling";

export const useDialog = create<{ name: DialogName | null }>(() => ({ name: null }));

export function openDialog(name: DialogName): void {
  useDialog.setState({ name });
}

export function closeDialog(): void {
  useDialog.setState({ name: null });
}
