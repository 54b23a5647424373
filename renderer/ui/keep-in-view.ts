/** A ref for something that opens in place: it scrolls into view, and again whenever it grows. */
export function keepInView(element: HTMLElement | null): () => void {
  const observer = new ResizeObserver(() => element?.scrollIntoView({ block: "nearest" }));
  if (element) observer.observe(element);
  return () => observer.disconnect();
}
