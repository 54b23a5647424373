export const SCHEMA = `-- SQLite. Times are ISO 8601 text in UTC, and money is in cents.

CREATE TABLE products (
  sku TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  price_cents INTEGER NOT NULL
);

CREATE TABLE carts (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL,
  created_at TEXT NOT NULL
);

CREATE TABLE cart_items (
  cart_id INTEGER NOT NULL REFERENCES carts (id),
  sku TEXT NOT NULL REFERENCES products (sku),
  quantity INTEGER NOT NULL,
  price_cents INTEGER NOT NULL,
  PRIMARY KEY (cart_id, sku)
);

-- One row for each POST /checkout, whether or not it made an order.
CREATE TABLE checkout_attempts (
  id INTEGER PRIMARY KEY,
  cart_id INTEGER NOT NULL REFERENCES carts (id),
  app_version TEXT NOT NULL,
  http_status INTEGER NOT NULL,
  attempted_at TEXT NOT NULL
);

CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  cart_id INTEGER NOT NULL UNIQUE REFERENCES carts (id),
  customer_id INTEGER NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('paid', 'shipped')),
  total_cents INTEGER NOT NULL,
  created_at TEXT NOT NULL
);

CREATE TABLE migrations (
  version INTEGER PRIMARY KEY,
  description TEXT NOT NULL,
  applied_at TEXT NOT NULL
);
`;
