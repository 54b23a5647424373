// A day of trade in an imaginary shop. The database and the logs are both made from it, so their ids agree.

export interface Product {
  sku: string;
  name: string;
  priceCents: number;
}

export interface Checkout {
  at: number;
  cartId: number;
  customerId: number;
  items: { product: Product; quantity: number }[];
  release: string;
  httpStatus: 201 | 400 | 500;
  orderId: number | null;
}

export const MINUTE = 60_000;
export const RELEASED_AT = Date.parse("2026-03-10T09:00:00Z");

const OPENED_AT = Date.parse("2026-03-09T13:03:00Z");

export const soldOut: Product = { sku: "KETTLE-01", name: "Pour-over kettle", priceCents: 5900 };

const inStock: Product[] = [
  { sku: "BEANS-250", name: "House blend, 250 g", priceCents: 1150 },
  { sku: "FILTER-100", name: "Paper filters, 100", priceCents: 450 },
  { sku: "MUG-02", name: "Stoneware mug", priceCents: 1800 },
  { sku: "GRINDER-03", name: "Hand grinder", priceCents: 7400 },
];

export const products = [...inStock, soldOut];

function checkoutNumber(number: number): Checkout {
  const at = OPENED_AT + number * 10 * MINUTE;
  const isEmpty = number % 7 === 5;
  const isReleased = at >= RELEASED_AT;
  const picked = inStock.filter((_, index) => index === number % 4 || index === number % 3);
  const refusal = isReleased ? 500 : 400;
  return {
    at,
    cartId: 5000 + number,
    customerId: 300 + ((number * 17) % 60),
    items: isEmpty ? [] : picked.map((product, index) => ({ product, quantity: 1 + ((number + index) % 2) })),
    release: isReleased ? "2.14.0" : "2.13.2",
    httpStatus: isEmpty ? refusal : 201,
    orderId: isEmpty ? null : 9000 + number,
  };
}

export const checkouts = Array.from({ length: 160 }, (_, number) => checkoutNumber(number));

export function timestamp(time: number): string {
  return new Date(time).toISOString().replace(".000", "");
}
