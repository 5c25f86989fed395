import { count, formatBytes } from "../format";
import { download } from "../parts/download";
import { Loaded } from "../parts/Loaded";
import { Table } from "../parts/Table";
import { routeOf } from "../state/api";
import { usePoll } from "../state/polling";
import type { JobSummary, Output } from "../types";

const MOST_FILES = 1000;

export function Outputs({ job, attempt }: { job: JobSummary; attempt: number }) {
  const route = routeOf("jobs", job, ["outputs"], { attempt });
  const button = ({ key, path, link }: Output) => {
    const offer = routeOf("jobs", job, ["outputs", "download"], { attempt, key });
    const click = () => download(offer);
    if (link) return <span class="muted">a link to {link}</span>;
    return (
      <button class="small" aria-label={`Download ${path}`} onClick={click}>
        Download
      </button>
    );
  };
  return (
    <Loaded polled={usePoll<{ items: Output[] }>(route, () => 5000)}>
      {({ items }) => (
        <>
          {items.length > 0 && (
            <Table
              label="Outputs"
              rows={items.slice(0, MOST_FILES)}
              keyOf={(file) => file.key}
              stacks
              columns={[
                { heading: "File", class: "main plain", cell: (file) => <code>{file.path}</code> },
                { heading: "Pod", cell: (file) => file.pod },
                { heading: "Size", class: "number", cell: (file) => formatBytes(file.bytes) },
                { heading: "Download", class: "action", cell: button },
              ]}
            />
          )}
          {items.length > MOST_FILES && (
            <p class="muted">
              These are the first of {count(items.length, "file")}. <code>heliostat outputs</code>{" "}
              lists and copies them all.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
