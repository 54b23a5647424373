import { type ReactNode, useCallback, useMemo } from "react";
import type { Resource, ResourceTemplate } from "../../../../shared/catalogue.ts";
import { revealHidden } from "../../../../shared/hidden-characters.ts";
import { request } from "../../../bridge/request.ts";
import { readPreview } from "../../../state/resources.ts";
import { FillInForm } from "../pickers/fill-in-form.tsx";
import { ServerModal } from "../pickers/server-modal.tsx";
import { isRequired } from "./describe.ts";
import { PreviewContent } from "./resource-preview.tsx";

interface TemplateDialogProps {
  template: ResourceTemplate;
  onAttach(resource: Resource): void;
  onClose(): void;
}

export function TemplateDialog({ template, onAttach, onClose }: TemplateDialogProps): ReactNode {
  const { server, uriTemplate, name, description = "", variables } = template;
  const source = useMemo(() => ({ server, of: { uriTemplate } }), [server, uriTemplate]);
  const load = useCallback(
    async (values: Record<string, string>) => {
      const uri = await request("resources.expand", { uriTemplate, values });
      const filledIn = Object.values(values).join(", ");
      const resource = { server, uri, name: filledIn ? `${name}: ${filledIn}` : name };
      return { resource, preview: await readPreview(resource) };
    },
    [server, uriTemplate, name],
  );
  return (
    <ServerModal server={server} title={revealHidden(name)} address={uriTemplate} onClose={onClose}>
      <FillInForm
        description={description}
        parameters={variables.map((name) => ({ name, description: "", required: isRequired(uriTemplate, name) }))}
        source={source}
        load={load}
        actions={[{ label: "Attach", run: ({ resource }) => onAttach(resource) }]}
      >
        {({ resource, preview }) => (
          <>
            <p className="mono wrap">{revealHidden(resource.uri)}</p>
            <PreviewContent resource={resource} preview={preview} />
          </>
        )}
      </FillInForm>
    </ServerModal>
  );
}
