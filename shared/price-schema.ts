import { z } from "zod";
import type { Price } from "./context.ts";

const dollars = z.number().nonnegative();

export const priceSchema = z.strictObject({
  input: dollars,
  output: dollars,
  cacheRead: dollars.optional(),
  cacheWrite: dollars.optional(),
}) satisfies z.ZodType<Price>;
