import { expect, test } from "vitest";
import { declaredDomains, isOnOrigins, policyOf } from "./domains.ts";

test("a view that declares nothing may connect to nothing", () => {
  for (const csp of [undefined, null, "*", [], { connectDomains: null }]) {
    const policy = policyOf(declaredDomains(csp).domains);
    expect(policy).toContain("default-src 'none'");
    expect(policy).toContain("connect-src 'none'; frame-src 'none'");
  }
});

test.each([
  ["https://API.example.com:443/", "https://api.example.com"],
  ["api.example.com", "https://api.example.com"],
  ["https://*.example.com", "https://*.example.com"],
  ["wss://live.example.com:8443", "wss://live.example.com:8443"],
  ["https://cdn.example.com/lib@2/", "https://cdn.example.com/lib@2/"],
  ["blob:", "blob:"],
])("%s is the source %s", (entry, source) => {
  expect(policyOf(declaredDomains({ connectDomains: [entry] }).domains)).toContain(`; connect-src ${source}; `);
});

test.each([
  "*",
  "https:",
  "https://*",
  "https://*.com",
  "https://*.0.0.1",
  "https://example.com:*",
  "https://example.com:99999",
  "https://example.com; script-src *",
  "https://example.com *",
  "https://example.com/a,b",
  "https://example.com\n",
  "https://user@example.com",
  "'unsafe-eval'",
  "foyer://app",
  "file:///",
  7,
])("%j is refused, and the entries beside it still hold", (entry) => {
  const { domains, refusedDomains } = declaredDomains({ resourceDomains: [entry, "https://example.org"] });
  expect(domains.resourceDomains).toEqual(["https://example.org"]);
  expect(refusedDomains).toEqual([JSON.stringify(entry)]);
});

test.each([
  ["https://example.com/a?b", true],
  ["https://a.b.example.org/", true],
  ["wss://example.com/", true],
  ["http://example.com/", false],
  ["https://example.com:8443/", false],
  ["https://a.example.com/", false],
  ["https://example.org/", false],
  ["https://notexample.org/", false],
  ["https://example.com@example.net/", false],
  ["foyer://example.com/", false],
])("the request filter's answer for %s is %s", (address, isAllowed) => {
  expect(isOnOrigins(address, ["blob:", "https://example.com", "https://*.example.org"])).toBe(isAllowed);
});
