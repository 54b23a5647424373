export const MENUS = ["File", "Edit", "View", "Chat", "Go", "Help"] as const;
export type MenuName = (typeof MENUS)[number];
