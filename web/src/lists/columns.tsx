import { Badge, toneOf, toneOfService } from "../parts/Badge";
import { Sentence } from "../parts/Sentence";
import type { Column } from "../parts/Table";
import { Ago, Elapsed, RunningTime } from "../parts/Time";
import { href, hrefOf } from "../state/address";
import type {
  ClusterSummary,
  JobSummary,
  Kind,
  ScheduleSummary,
  ServiceSummary,
  Summary,
} from "../types";

export const SWEEP_LABEL = "heliostat/sweep";

export function JobName({ job }: { job: JobSummary }) {
  return (
    <a href={hrefOf("jobs", job)}>
      {job.metadata.name}
      {job.run && <span class="muted">@{job.run}</span>}
    </a>
  );
}

export function Cause({ object: { state, message } }: { object: Summary }) {
  if (!message) return null;
  return (
    <p class={toneOf(state) === "bad" ? "cause bad" : "cause waiting"} title={message}>
      <Sentence text={message} />
    </p>
  );
}

function nameColumn(kind: Kind): Column<Summary> {
  const cell = (object: Summary) => (
    <>
      <a href={hrefOf(kind, object)}>{object.metadata.name}</a>
      <Cause object={object} />
    </>
  );
  return { heading: "Name", sort: "name", class: "main", cell };
}

export function stateColumn(tone = toneOf): Column<Summary> {
  const cell = ({ state }: Summary) => <Badge state={state} tone={tone(state)} />;
  return { heading: "State", sort: "state", class: "state", cell };
}

const CREATED: Column<Summary> = {
  heading: "Created",
  sort: "-created",
  class: "number",
  cell: ({ metadata }) => <Ago time={metadata.creationTimestamp} />,
};

export const RUNNING_TIME: Column<JobSummary> = {
  heading: "Duration",
  sort: "-duration",
  class: "number",
  cell: (job) => <RunningTime job={job} />,
};

function jobCell(job: JobSummary) {
  const { namespace, labels } = job.metadata;
  const sweep = labels?.[SWEEP_LABEL];
  return (
    <>
      <JobName job={job} />{" "}
      {sweep && (
        <a class="tag" href={href(["sweeps", namespace, sweep])}>
          sweep {sweep}
        </a>
      )}{" "}
      {!job.exists && <span class="tag">in history</span>}
      <Cause object={job} />
    </>
  );
}

export const JOB_COLUMNS: Column<JobSummary>[] = [
  { heading: "Name", sort: "name", class: "main", cell: jobCell },
  stateColumn(),
  {
    heading: "Command",
    class: "command-cell",
    cell: ({ command }) => <code title={command}>{command}</code>,
  },
  RUNNING_TIME,
  CREATED,
];

export function OwnerLink({ cluster: { owner, metadata } }: { cluster: ClusterSummary }) {
  if (!owner) return null;
  const kind = { RayJob: "jobs", RayService: "services" }[owner.kind];
  return kind ? (
    <a href={href([kind, metadata.namespace, owner.name])}>{owner.name}</a>
  ) : (
    <>{owner.name}</>
  );
}

const CLUSTER_COLUMNS: Column<ClusterSummary>[] = [
  nameColumn("clusters"),
  stateColumn(),
  {
    heading: "Workers",
    cell: (row) =>
      row.desiredWorkers > 0 ? `${row.readyWorkers} of ${row.desiredWorkers}` : "none",
  },
  {
    heading: "Queue",
    cell: ({ runningJobs, waitingJobs, idleSince }) => {
      if (runningJobs + waitingJobs > 0) return `${runningJobs} running, ${waitingJobs} waiting`;
      return (
        idleSince && (
          <>
            idle for <Elapsed start={idleSince} />
          </>
        )
      );
    },
  },
  { heading: "Owner", cell: (row) => <OwnerLink cluster={row} /> },
  CREATED,
];

const SERVICE_COLUMNS: Column<ServiceSummary>[] = [
  nameColumn("services"),
  stateColumn(toneOfService),
  { heading: "Endpoints", class: "number", cell: (row) => row.endpoints },
  {
    heading: "Cluster",
    cell: ({ cluster, metadata }) =>
      cluster ? <a href={href(["clusters", metadata.namespace, cluster])}>{cluster}</a> : null,
  },
  CREATED,
];

const SCHEDULE_COLUMNS: Column<ScheduleSummary>[] = [
  nameColumn("schedules"),
  stateColumn(),
  {
    heading: "Schedule",
    cell: (row) => (
      <>
        <code>{row.schedule}</code> {row.timeZone}
      </>
    ),
  },
  { heading: "Last run", class: "number", cell: (row) => <Ago time={row.lastRunAt} /> },
  { heading: "Next run", class: "number", cell: (row) => <Ago time={row.nextRunAt} /> },
  CREATED,
];

/** The list of each kind has that kind's summaries. */
export const COLUMNS = {
  jobs: JOB_COLUMNS,
  clusters: CLUSTER_COLUMNS,
  services: SERVICE_COLUMNS,
  schedules: SCHEDULE_COLUMNS,
} as Record<Kind, Column<Summary>[]>;
