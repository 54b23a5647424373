import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import type { Tables } from "../store/tables.ts";
import type { Secrets } from "./secrets.ts";

const CIPHER = "aes-256-gcm";

/** A record in the database, encrypted with a key in the keychain, which is too small for tokens on Windows. */
export class SealedRecord<T> {
  readonly #name: string;
  readonly #table: Tables["signIns"];
  readonly #secrets: Secrets;
  #key: string | undefined;

  constructor(name: string, table: Tables["signIns"], secrets: Secrets) {
    this.#name = name;
    this.#table = table;
    this.#secrets = secrets;
  }

  /** Does not wake the keychain. */
  get exists(): boolean {
    return this.#table.get(this.#name) !== undefined;
  }

  #open(): T | undefined {
    const sealed = this.#table.get(this.#name);
    if (!sealed || !this.#key) return undefined;
    try {
      const decipher = createDecipheriv(CIPHER, Buffer.from(this.#key, "base64"), Buffer.from(sealed.iv, "base64"));
      decipher.setAuthTag(Buffer.from(sealed.tag, "base64"));
      return JSON.parse(Buffer.concat([decipher.update(sealed.data, "base64"), decipher.final()]).toString());
    } catch {
      // Another process has sealed it with a new key.
      return undefined;
    }
  }

  async read(): Promise<T | undefined> {
    const opened = this.#open();
    if (opened !== undefined || !this.exists) return opened;
    this.#key = await this.#secrets.get(this.#name);
    return this.#open();
  }

  async write(record: T): Promise<void> {
    if (!this.#key || this.#open() === undefined) {
      const key = randomBytes(32).toString("base64");
      await this.#secrets.set(this.#name, key);
      this.#key = key;
    }
    const iv = randomBytes(12);
    const cipher = createCipheriv(CIPHER, Buffer.from(this.#key, "base64"), iv);
    const data = Buffer.concat([cipher.update(JSON.stringify(record)), cipher.final()]).toString("base64");
    this.#table.put({ id: this.#name, iv: iv.toString("base64"), tag: cipher.getAuthTag().toString("base64"), data });
  }

  async delete(): Promise<void> {
    if (!this.exists) return;
    this.#table.delete(this.#name);
    await this.#secrets.delete(this.#name);
  }
}
