import { z } from "zod";

export const id = z.string().min(1).max(200);
export const name = z.string().min(1).max(1_000);
export const text = z.string().max(4_000_000, "The text is longer than the limit of 4 million characters");
export const none = z.strictObject({});
export const inChat = z.strictObject({ chatId: id });
