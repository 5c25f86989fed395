import { count, formatMetric } from "../format";
import { Cause, JobName, RUNNING_TIME, stateColumn, SWEEP_LABEL } from "../lists/columns";
import { ListEnd, MOST_ROWS, useList } from "../lists/paging";
import { useComparison } from "../lists/selection";
import { Title } from "../parts/layout";
import { Loaded } from "../parts/Loaded";
import { type Column, Table } from "../parts/Table";
import { address, href } from "../state/address";
import { useStore } from "../state/store";
import type { JobSummary } from "../types";

const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

/** A metric may have a name that every object inherits, such as "constructor". */
function own<T>(values: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}

/** `field` is as for `heliostat get --sort-by`, such as "metrics.loss". */
function resultOf(job: JobSummary, field: string): string | number | undefined {
  const [, group, name = ""] = /^(metrics|parameters)\.(.*)$/.exec(field) ?? [];
  return (
    own<string | number | null>(group === "metrics" ? job.metrics : job.parameters, name) ??
    undefined
  );
}

/** Numbers compare by value. Jobs that lack the value come last in either direction. */
function sortByResult(jobs: JobSummary[], sort: string): JobSummary[] {
  const sign = sort.startsWith("-") ? -1 : 1;
  return jobs.toSorted((first, second) => {
    const [a, b] = [first, second].map((job) => resultOf(job, sort.replace(/^-/, "")));
    if (a === undefined || b === undefined)
      return Number(a === undefined) - Number(b === undefined);
    const difference = Number(a) - Number(b);
    return (
      sign * (Number.isNaN(difference) ? NATURAL_ORDER.compare(String(a), String(b)) : difference)
    );
  });
}

function resultColumns(jobs: JobSummary[]): Column<JobSummary>[] {
  const namesIn = (group: "parameters" | "metrics") => [
    ...new Set(jobs.flatMap((job) => Object.keys(job[group]))),
  ];
  const metric = (value?: number | null) => value !== undefined && formatMetric(value);
  return [
    ...namesIn("parameters").map((name) => ({
      heading: name,
      sort: `parameters.${name}`,
      cell: (job: JobSummary) => <code>{own(job.parameters, name)}</code>,
    })),
    ...namesIn("metrics").map((name) => ({
      heading: name,
      sort: `-metrics.${name}`,
      class: "number",
      cell: (job: JobSummary) => metric(own(job.metrics, name)),
    })),
  ];
}

export function SweepView({ namespace, name }: { namespace: string; name: string }) {
  const { sort = "name" } = useStore(address).query;
  const isByResult = sort.includes(".");
  const polled = useList<JobSummary>("jobs", {
    namespace,
    labels: `${SWEEP_LABEL}=${name}`,
    sort: isByResult ? "name" : sort,
    limit: MOST_ROWS,
  });
  const [tick, comparison] = useComparison();
  const nameCell = (job: JobSummary) => (
    <>
      <JobName job={job} />
      <Cause object={job} />
    </>
  );
  const tally = (jobs: JobSummary[]) =>
    [...new Set(jobs.map(({ state }) => state))]
      .map((state) => `${jobs.filter((job) => job.state === state).length} ${state}`)
      .join(", ");
  return (
    <>
      <Title
        title={`Sweep ${name}`}
        parent={{ text: `Jobs in ${namespace}`, href: href(["jobs"], { namespace }) }}
      />
      <Loaded polled={polled}>
        {(list) => (
          <>
            {list.items.length > 0 && (
              <p class="muted">
                {count(list.items.length, "job")}: {tally(list.items)}
              </p>
            )}
            <Table
              label="Jobs of the sweep"
              rows={isByResult ? sortByResult(list.items, sort) : list.items}
              keyOf={(job) => job.metadata.uid}
              sort={sort}
              stacks
              empty={list.isComplete ? "No job belongs to a sweep of this name." : undefined}
              columns={[
                tick,
                { heading: "Name", sort: "name", class: "main", cell: nameCell },
                stateColumn(),
                ...resultColumns(list.items),
                RUNNING_TIME,
              ]}
            />
            <ListEnd list={list} limit={MOST_ROWS} />
          </>
        )}
      </Loaded>
      {comparison}
    </>
  );
}
