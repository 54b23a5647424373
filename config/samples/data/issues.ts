export interface Comment {
  author: string;
  createdAt: string;
  body: string;
}

export interface Issue {
  id: string;
  title: string;
  status: "open" | "in progress" | "done";
  priority: "urgent" | "high" | "normal" | "low";
  team: string;
  createdAt: string;
  description: string;
  comments: Comment[];
}

export const issues: Issue[] = [
  {
    id: "ENG-098",
    title: "Compute order totals in the database",
    status: "done",
    priority: "normal",
    team: "Checkout",
    createdAt: "2026-03-02T10:05:00Z",
    description:
      "Checkout loads every cart item only to add up the prices. Let the INSERT compute the total with SUM(), " +
      "and make orders.total_cents NOT NULL.",
    comments: [
      {
        author: "Checkout team",
        createdAt: "2026-03-10T09:05:00Z",
        body: "Shipped in checkout 2.14.0 with migration 0042. loadCart() is gone, along with the checks inside it.",
      },
    ],
  },
  {
    id: "ENG-101",
    title: "Checkout returns 500 on empty cart",
    status: "open",
    priority: "urgent",
    team: "Checkout",
    createdAt: "2026-03-10T11:40:00Z",
    description:
      'Since this morning some customers press "Place order" and get "Something went wrong". POST /checkout ' +
      'answers 500. An empty cart should get a 400 and the page "Your cart is empty", as it did last week.',
    comments: [
      {
        author: "Support",
        createdAt: "2026-03-10T12:15:00Z",
        body: "The latest report is cart 5138. The customer says there was an item in it when they opened checkout.",
      },
    ],
  },
  {
    id: "ENG-102",
    title: "Slow query on orders table",
    status: "open",
    priority: "high",
    team: "Platform",
    createdAt: "2026-03-10T13:20:00Z",
    description:
      "The order history page (GET /account/orders) takes about two seconds. Yesterday it took a few " +
      "milliseconds, and traffic has not changed.",
    comments: [],
  },
  {
    id: "ENG-103",
    title: "Payment gateway occasionally times out",
    status: "in progress",
    priority: "normal",
    team: "Payments",
    createdAt: "2026-03-05T15:30:00Z",
    description: "A few charges a day time out on the first attempt. The retry succeeds, so no order has been lost.",
    comments: [],
  },
  {
    id: "ENG-104",
    title: "Tell customers when a sold-out item leaves their cart",
    status: "open",
    priority: "low",
    team: "Storefront",
    createdAt: "2026-03-06T09:10:00Z",
    description: "The inventory service removes sold-out items from carts, but an open checkout page still shows them.",
    comments: [],
  },
  {
    id: "ENG-105",
    title: "Parcels arrive late in some regions",
    status: "open",
    priority: "normal",
    team: "Delivery",
    createdAt: "2026-03-09T08:20:00Z",
    description:
      "We promise delivery within 72 hours, and complaints doubled in February. That month's orders have each " +
      "parcel's region, and the delivery log has its carrier and its hours on the way. Support wants a list of the " +
      "late orders in the worst region, to send vouchers.",
    comments: [],
  },
];
