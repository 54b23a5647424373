// Masks results of 60 MB against 50 keys.
import { hash } from "node:crypto";
import { Masker } from "../../electron/core/base/masker.ts";
import { median, report, timed } from "./report.ts";

const masker = new Masker();
const keys = Array.from({ length: 50 }, (_, index) => hash("sha256", `${index}`, "base64url"));
for (const key of keys) masker.add(key);

const lines = (level: string): string[] =>
  Array.from({ length: 600_000 }, (_, id) =>
    `2026-01-01T00:00:00Z ${level} request ${id} was answered for ${hash("md5", `${id}`)}`.padEnd(99),
  );
const results = {
  "one text": [...lines("INFO"), keys[0]].join("\n"),
  "one text with colours on each line": lines("\u001b[32mINFO\u001b[0m").join("\n"),
  "600,000 rows": JSON.parse(JSON.stringify(lines("INFO").map((line, id) => ({ id, line })))),
};
for (const [name, result] of Object.entries(results)) {
  const ms = median([1, 2, 3].map(() => timed(() => masker.maskAll(result))));
  report(`Masking 60 MB as ${name}`, `${Math.round(ms)} ms`);
}
