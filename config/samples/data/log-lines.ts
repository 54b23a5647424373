import { type Checkout, checkouts, MINUTE, RELEASED_AT, soldOut, timestamp } from "./shop.ts";

export const LEVELS = ["info", "warn", "error"] as const;

export const SERVICES = {
  checkout: "Turns carts into orders",
  database: "Migrations and slow queries",
  deploy: "Releases of every service",
  inventory: "Stock levels",
  payments: "Card charges",
  storefront: "The shop's pages",
};

export interface LogLine {
  time: string;
  service: keyof typeof SERVICES;
  level: (typeof LEVELS)[number];
  message: string;
}

function line(at: number, service: LogLine["service"], level: LogLine["level"], message: string): LogLine {
  return { time: timestamp(at), service, level, message };
}

function checkoutLines({ at, cartId, release, httpStatus, orderId }: Checkout): LogLine[] {
  const request = `POST /checkout ${httpStatus} cart=${cartId} version=${release}`;
  if (orderId) {
    const timedOut = line(at - 3_000, "payments", "warn", `gateway timeout cart=${cartId}, succeeded on attempt 2`);
    return [...(cartId % 31 === 0 ? [timedOut] : []), line(at, "checkout", "info", `${request} order=${orderId}`)];
  }
  const removal = line(at - 2 * MINUTE, "inventory", "info", `removed sold-out ${soldOut.sku} from cart=${cartId}`);
  if (httpStatus === 400) return [removal, line(at, "checkout", "warn", `${request} loadCart: the cart is empty`)];
  const failure =
    "NOT NULL constraint failed: orders.total_cents at createOrder (orders/create.ts:31) " +
    'sql="INSERT INTO orders (cart_id, customer_id, status, total_cents, created_at) ' +
    'SELECT ?1, ?2, ?3, SUM(quantity * price_cents), ?4 FROM cart_items WHERE cart_id = ?1"';
  return [removal, line(at, "checkout", "error", `${request} ${failure}`)];
}

function historyPageLines({ at: orderedAt, customerId }: Checkout): LogLine[] {
  const at = orderedAt + 4 * MINUTE;
  const isSlow = at >= RELEASED_AT;
  const ms = isSlow ? 1_800 + customerId : (customerId % 9) + 4;
  const sql = `SELECT * FROM orders WHERE customer_id = ${customerId} ORDER BY created_at DESC`;
  return [
    ...(isSlow ? [line(at, "database", "warn", `slow query ${ms} ms sql="${sql}"`)] : []),
    line(at, "storefront", "info", `GET /account/orders 200 customer=${customerId} ${ms + 12} ms`),
  ];
}

const MIGRATION =
  "migration 0042: CREATE TABLE orders_new; copy rows; DROP TABLE orders (drops index orders_by_customer); " +
  "ALTER TABLE orders_new RENAME TO orders";

/** Oldest first. */
export const logLines: LogLine[] = [
  line(RELEASED_AT - 17 * 60 * MINUTE, "deploy", "info", "deployed storefront 5.3.1: new footer links"),
  line(RELEASED_AT - MINUTE, "database", "info", MIGRATION),
  line(RELEASED_AT, "deploy", "info", "deployed checkout 2.14.0 (was 2.13.2): compute order totals in SQL (ENG-098)"),
  ...checkouts.flatMap(checkoutLines),
  ...checkouts.filter(({ cartId }) => cartId % 6 === 0).flatMap(historyPageLines),
].sort((a, b) => a.time.localeCompare(b.time));
