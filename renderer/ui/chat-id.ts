import { createContext } from "react";

/** The chat whose messages are being drawn. They may refer to its results, and to no others. */
export const ChatIdContext = createContext<string | null>(null);
