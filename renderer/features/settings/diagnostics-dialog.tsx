import type { ReactNode } from "react";
import { request } from "../../bridge/request.ts";
import { useLoaded } from "../../bridge/use-loaded.ts";
import { closeDialog } from "../../state/navigation.ts";
import { InlineError } from "../../ui/callout.tsx";
import { Modal } from "../../ui/modal.tsx";

const SUBTITLES = {
  loading: "Copying…",
  ready: "Copied. Known secrets are masked, but read it before you share it.",
  failed: "Nothing was copied.",
};

async function copyDiagnostics(): Promise<string> {
  const text = await request("diagnostics.get", {});
  await request("app.copy", { text });
  return text;
}

/** Copies the report as it opens, and shows exactly what was copied. */
export function DiagnosticsDialog(): ReactNode {
  const report = useLoaded(copyDiagnostics);
  return (
    <Modal title="Diagnostics" subtitle={SUBTITLES[report.status]} onClose={closeDialog}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable from the keyboard */}
      <section className="modal-body" aria-label="Report" tabIndex={0} data-autofocus>
        {report.status === "ready" && <pre className="code-box">{report.value}</pre>}
        {report.status === "failed" && <InlineError error={report.error} />}
      </section>
    </Modal>
  );
}
