import type { ReactNode } from "react";
import type { Project } from "../../../shared/project.ts";
import { request } from "../../bridge/request.ts";
import { type RuleBook, RuleBookContext } from "./rule-book.ts";
import { FlowSection, RuleSection } from "./rule-sections.tsx";

/** A project's own rules and flows, for its page. */
export function ProjectRules({ project, isLocked }: { project: Project; isLocked: boolean }): ReactNode {
  const book: RuleBook = {
    place: `projects.json, for ${project.name}`,
    project: project.name,
    edit: (change) => request("projects.editRights", { name: project.name, ...change }),
  };
  return (
    <RuleBookContext value={book}>
      <RuleSection
        about="They hold in this project, beside those of rules.json. The strictest wins."
        empty="None of its own."
        items={project.rules}
        isLocked={isLocked}
      />
      <FlowSection
        about="What one server may receive from another, one way."
        empty="None of its own."
        items={project.flows}
        isLocked={isLocked}
      />
    </RuleBookContext>
  );
}
