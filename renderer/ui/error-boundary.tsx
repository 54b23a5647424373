import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { messageOf } from "../../shared/errors.ts";
import { Button } from "./button.tsx";
import { EmptyState } from "./states.tsx";

export function Crash({ title, message, onRetry }: { title: string; message: string; onRetry?(): void }): ReactNode {
  const retry = onRetry && <Button onClick={onRetry}>Try again</Button>;
  return (
    <EmptyState icon={CircleAlert} tone="danger" title={title} actions={retry}>
      {message}
    </EmptyState>
  );
}

/** Keeps one part that cannot be drawn from blanking the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error: string | null }> {
  override state: { error: string | null } = { error: null };

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error === null) return this.props.children;
    return <Crash title="This could not be shown" message={error} onRetry={() => this.setState({ error: null })} />;
  }
}
