import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { SCHEMA } from "./schema.ts";
import { checkouts, MINUTE, products, RELEASED_AT, timestamp } from "./shop.ts";

export function createDatabase(): DatabaseSync {
  const database = new DatabaseSync(":memory:");
  database.exec(SCHEMA);
  const insert = (table: string, ...values: SQLInputValue[]) =>
    database.prepare(`INSERT INTO ${table} VALUES (${values.map(() => "?")})`).run(...values);

  insert("migrations", 40, "Index orders by customer", "2026-01-20T08:30:00Z");
  insert("migrations", 41, "Record checkout attempts", "2026-02-17T08:45:00Z");
  insert("migrations", 42, "Rebuild orders to make total_cents NOT NULL", timestamp(RELEASED_AT - MINUTE));
  for (const { sku, name, priceCents } of products) insert("products", sku, name, priceCents);
  for (const { at, cartId, customerId, items, release, httpStatus, orderId } of checkouts) {
    insert("carts", cartId, customerId, timestamp(at - 8 * MINUTE));
    for (const { product, quantity } of items) insert("cart_items", cartId, product.sku, quantity, product.priceCents);
    insert("checkout_attempts", null, cartId, release, httpStatus, timestamp(at));
    const total = items.reduce((sum, { product, quantity }) => sum + product.priceCents * quantity, 0);
    if (orderId)
      insert("orders", orderId, cartId, customerId, at < RELEASED_AT ? "shipped" : "paid", total, timestamp(at));
  }
  return database;
}
