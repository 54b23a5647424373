import { ShieldAlert } from "lucide-react";
import { createContext, Fragment, type ReactNode, use } from "react";
import { VisibleText } from "./visible-text.tsx";

/** The names of the servers that are marked as production. The shell fills it in. */
export const ProductionContext = createContext<readonly string[]>([]);

export function useIsProduction(server: string | null): boolean {
  return use(ProductionContext).some((name) => name === server);
}

/** Production is red and has a shield, which comes first so that a name that is cut short keeps it. */
export function ServerName({ name }: { name: string }): ReactNode {
  if (!useIsProduction(name)) return <VisibleText text={name} />;
  return (
    <span className="production" title="Production">
      <ShieldAlert role="img" aria-label="production" aria-hidden={false} />
      <VisibleText text={name} />
    </span>
  );
}

export function ServerNames({ names }: { names: string[] }): ReactNode {
  if (names.length === 0) return "No servers";
  return [...new Set(names)].map((name, index) => (
    <Fragment key={name}>
      {index > 0 && ", "}
      <ServerName name={name} />
    </Fragment>
  ));
}
