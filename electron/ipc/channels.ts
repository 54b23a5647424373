export const REQUEST = "foyer:request";
export const EVENTS = "foyer:events";
