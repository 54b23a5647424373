import { expect, test } from "vitest";
import { couldBeOrdinary, secretsAmong, secretsInArguments } from "./recognise-secrets.ts";

test.each([
  "Alice Smith",
  "Zoë O'Brien-McDonald",
  "山田 太郎 エンジニアリング",
  "100000",
  "1834567890123456789",
  "postgres",
  "admin123",
  "us-east-1",
  "client_credentials",
  "alice.smith@example.com",
  "/home/alice/.config/gcloud/credentials.json",
  "postgresql://postgres:postgres@localhost:5432/postgres",
])("%s could be ordinary data", (value) => expect(couldBeOrdinary(value)).toBe(true));

test.each([
  "ghp_x7Kq2mVb9TzR4wLp8NcY",
  "3f2b8c1e-9a4d-4e7b-b1c6-5d8e2f7a9c03",
  "qwzkvhrtplmnbxcd",
  "Summer2024!",
  "s3cr3tpw",
  "correct-horse-battery-staple",
  "https://hooks.example.com/services/T024BE7LD/x7Kq2mVb9TzR",
])("%s could not", (value) => expect(couldBeOrdinary(value)).toBe(false));

test("a secret is known by its name, its place or its prefix, and not by a name that only resembles one", () => {
  const plain = ["GIT_AUTHOR_NAME", "MAX_TOKENS", "TOKENIZER", "AUTH0_CLIENT_ID", "PUBLIC_KEY", "TOKEN_FILE", "PWD"];
  expect(secretsAmong(Object.fromEntries(plain.map((name) => [name, "value"])))).toEqual([]);
  expect(
    secretsAmong({
      DB_PASS: "a",
      ADMIN_TOKEN: "f",
      Authorization: "Bearer b",
      URL: "https://user:c@host/?page=2&api_key=d",
      DSN: "Server=db;Password=e;",
      GH: "ghp_x7Kq2mVb9TzR4wLp8NcY",
    }),
  ).toEqual(["a", "f", "b", "c", "d", "e", "ghp_x7Kq2mVb9TzR4wLp8NcY"]);
  expect(secretsInArguments(["--token", "a", "--max-tokens=9", "--api-key=b", "c"])).toEqual(["a", "b"]);
});
