export interface Question {
  prompt: string;
  /** SERVER/TOOL. Other calls may come before or after it. */
  tool: string;
  /** Facts that only a tool's result holds. The answer must have them all. */
  facts: RegExp[];
  /** The sample servers on offer. All of them, unless given. */
  servers?: string[];
}

/** Easy on purpose, so that a miss means a fault in Foyer and not the model's bad luck. */
export const SHORT_QUESTION: Question = {
  prompt: "Please list all the services that write logs.",
  tool: "logs/list_services",
  facts: [/checkout/i, /inventory/i],
  servers: ["logs"],
};

export const QUESTIONS: Question[] = [
  {
    prompt: "Get the issue ENG-101 from the tracker and tell me its title.",
    tool: "tracker/get_issue",
    facts: [/500 on empty cart/i],
  },
  { prompt: "Which team owns the issue ENG-102?", tool: "tracker/get_issue", facts: [/Platform/] },
  { prompt: "What is the status of ENG-103?", tool: "tracker/get_issue", facts: [/in.progress/i] },
  { prompt: "Which checkout version shipped ENG-098?", tool: "tracker/get_issue", facts: [/2\.14\.0/] },
  {
    prompt: "Search the issues for gateway. What is the id of the match?",
    tool: "tracker/search_issues",
    facts: [/ENG-103/],
  },
  { prompt: "Is there an issue about a slow query?", tool: "tracker/search_issues", facts: [/ENG-102/] },
  { prompt: "Which services write logs?", tool: "logs/list_services", facts: [/checkout/i, /inventory/i] },
  {
    prompt: "Search the logs for cart=5138. Which constraint failed?",
    tool: "logs/search_logs",
    facts: [/NOT NULL|total_cents/i],
  },
  {
    prompt: "Run this SQL and tell me what it returns: SELECT description FROM migrations",
    tool: "orders/query",
    facts: [/Rebuild orders/i],
  },
  {
    prompt: "How many rows does the orders table have?",
    tool: "orders/query",
    facts: [/\b137\b/],
  },
];
