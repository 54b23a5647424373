// A busy month, too large to read. It is made from a seed when asked for, so it costs nothing at the start.
import { MINUTE, timestamp } from "./shop.ts";

const ORDERS = 50_000;
const HOUR = 60 * MINUTE;
const BEGAN_AT = Date.parse("2026-02-01T00:00:00Z");
const HUB_MOVED_AT = Date.parse("2026-02-16T00:00:00Z");
const REGIONS = ["Central", "Coast", "East", "North", "South", "West"];
const CARRIERS = ["heron", "kestrel", "swift"];

interface Shipment {
  id: number;
  placedAt: number;
  region: string;
  customerId: number;
  totalCents: number;
  carrier: string;
  hours: number;
}

function shipments(): Shipment[] {
  let state = 20_260_201;
  // The Park-Miller generator.
  const random = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const below = (limit: number): number => Math.floor(random() * limit);
  return Array.from({ length: ORDERS }, (_, index) => {
    const placedAt = BEGAN_AT + index * 48_000;
    const [region = "", carrier = ""] = [REGIONS[below(REGIONS.length)], CARRIERS[below(CARRIERS.length)]];
    const isHeldUp = carrier === "kestrel" && placedAt >= HUB_MOVED_AT && ["North", "Coast"].includes(region);
    const delay = isHeldUp ? below(region === "North" ? 120 : 45) : 0;
    const hours = 20 + Math.floor(58 * random() ** 2) + delay;
    return {
      id: 100_000 + index,
      placedAt,
      region,
      customerId: 1_000 + below(9_000),
      totalCents: 450 + 50 * below(300),
      carrier,
      hours,
    };
  });
}

export function februaryOrders(): string {
  const rows = shipments().map(({ id, placedAt, region, customerId, totalCents }) =>
    JSON.stringify({ id, customer_id: customerId, region, total_cents: totalCents, created_at: timestamp(placedAt) }),
  );
  return `[\n${rows.join(",\n")}\n]`;
}

/** Oldest first. Only the orders know the regions, and only this knows the carriers and delays. */
export function februaryDeliveryLog(): string {
  const events = shipments().flatMap(({ id, placedAt, carrier, hours }) => [
    { at: placedAt + 4 * HOUR, text: `collected order=${id} carrier=${carrier}` },
    { at: placedAt + hours * HOUR, text: `delivered order=${id} carrier=${carrier} hours=${hours}` },
  ]);
  events.push({ at: HUB_MOVED_AT, text: "notice carrier=kestrel: the northern sorting hub has moved" });
  return events
    .sort((a, b) => a.at - b.at)
    .map(({ at, text }) => `${timestamp(at)} INFO delivery ${text}`)
    .join("\n");
}
