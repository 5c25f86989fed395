import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import type { Column } from "../parts/Table";
import { href, runId } from "../state/address";
import type { JobSummary } from "../types";

/**
 * Lets the user tick two runs in a table. Returns the column of boxes, and the bar that compares.
 */
export function useComparison(): [Column<JobSummary>, ComponentChildren] {
  const [chosen, setChosen] = useState<JobSummary[]>([]);
  const cell = (job: JobSummary) => {
    const others = chosen.filter(({ metadata }) => metadata.uid !== job.metadata.uid);
    const isChosen = others.length < chosen.length;
    return (
      <input
        type="checkbox"
        aria-label={`Compare ${job.run ? runId(job) : job.metadata.name}`}
        checked={isChosen}
        onChange={() => setChosen(isChosen ? others : [...others.slice(-1), job])}
      />
    );
  };

  const [first, second] = chosen.toSorted((a, b) =>
    a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp),
  );
  const next = () => {
    if (!first || !second) return "Tick one more run, to compare the two.";
    const { namespace } = first.metadata;
    if (namespace !== second.metadata.namespace)
      return "Only runs in one namespace can be compared.";
    return (
      <a class="button primary" href={href(["compare", namespace, runId(first), runId(second)])}>
        Compare the two runs
      </a>
    );
  };
  const bar = first && (
    <div class="selection row">
      {next()}
      <button onClick={() => setChosen([])}>Clear</button>
    </div>
  );
  return [{ heading: "Compare", class: "tick", cell }, bar];
}
