/** The longest start of `text` that fits `bytes`, in whole characters. */
export function startOf(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text.slice(0, bytes + 1), new Uint8Array(bytes)).read);
}

export function endOf(text: string, bytes: number): string {
  const reversed = (part: string): string => [...part].reverse().join("");
  return reversed(startOf(reversed(text.slice(-bytes - 1)), bytes));
}

/** The text if it fits `bytes`, else its start and end. */
export function abridged(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  return `${startOf(text, Math.floor(bytes * 0.6))} […] ${endOf(text, Math.floor(bytes * 0.35))}`;
}
