export const REQUEST = "foyer:request";
export const EVENTS = "foyer:events";
/** An argument of the page's process. */
export const STARTS_FOLDED = "--foyer-sidebar-folded";
