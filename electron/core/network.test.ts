import { expect, test } from "vitest";
import { networkFaultOf } from "./network.ts";

const failed = (syscall, code) => Object.assign(new Error(`${syscall} ${code}`), { syscall, code });
const gathered = (...errors) => Object.assign(new AggregateError(errors), { code: errors[0].code });

test.each([
  [failed("connect", "ENETUNREACH"), true, "no connection could be made (ENETUNREACH)"],
  [
    gathered(failed("connect", "ETIMEDOUT"), failed("connect", "ENETUNREACH")),
    true,
    "no connection could be made (ETIMEDOUT)",
  ],
  [failed("read", "ETIMEDOUT"), false, "read ETIMEDOUT (ETIMEDOUT)"],
])("a request has provably not left only if it never connected: %s", (cause, isBeforeSending, reason) => {
  expect(networkFaultOf(new TypeError("fetch failed", { cause }))).toMatchObject({ isBeforeSending, reason });
});
