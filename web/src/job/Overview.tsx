import type { ComponentChildren } from "preact";

import { formatAmount, formatDate, formatMetric, formatSeconds, MEASURES } from "../format";
import { SWEEP_LABEL } from "../lists/columns";
import { Terminal } from "../log/Terminal";
import { Card, Facts } from "../parts/layout";
import { Notices } from "../parts/Loaded";
import { Table } from "../parts/Table";
import { UsagePlots } from "../parts/UsagePlots";
import { href, hrefWith } from "../state/address";
import type { Amounts, Attempt, Job, Usage } from "../types";
import { Timeline } from "./Timeline";

function lines(texts: string[]): ComponentChildren {
  return texts.length > 0 && <code class="lines">{texts.join("\n")}</code>;
}

function pairs(values: Record<string, string> | null): ComponentChildren {
  return lines(Object.entries(values ?? {}).map((pair) => pair.join("=")));
}

function Details({ job: { summary, run } }: { job: Job }) {
  const { namespace, name, labels, creationTimestamp } = summary.metadata;
  const link = (kind: string, to?: string) => to && <a href={href([kind, namespace, to])}>{to}</a>;
  const previous = `${name}@${Number(summary.run) - 1}`;
  const metrics = Object.entries(summary.metrics);
  const facts = {
    Command: lines([run.command].filter(Boolean)),
    Parameters: pairs(summary.parameters),
    Metrics: lines(metrics.map(([metric, value]) => `${metric}=${formatMetric(value)}`)),
    Created: formatDate(creationTimestamp),
    Queued: run.queuedSeconds !== null && formatSeconds(run.queuedSeconds),
    Running: run.runningSeconds !== null && formatSeconds(run.runningSeconds),
    Cluster:
      summary.exists && !summary.endedAt ? link("clusters", summary.cluster) : summary.cluster,
    Sweep: link("sweeps", labels?.[SWEEP_LABEL]),
    Schedule: link("schedules", labels?.["ray.io/cronjob-name"]),
    "Code digest": run.codeDigest ? <code>{run.codeDigest}</code> : "No code was shipped",
    "Git commit": run.git && (
      <>
        <code>{run.git.commit}</code> {run.git.dirty && "with uncommitted changes"}
      </>
    ),
    Packages: lines(run.packages),
    [run.python ? "Python" : "Images"]: lines(run.python ? [run.python] : run.images),
    Variables: pairs(run.variables),
    Labels: pairs(labels),
    "Earlier run": Number(summary.run) > 1 && (
      <a href={href(["compare", namespace, previous, run.id])}>Compare with {previous}</a>
    ),
  };
  return <Facts facts={facts} />;
}

function UsageOfAttempt({ usage }: { usage: Usage }) {
  const rows = usage.groups.flatMap((group) =>
    (Object.keys(MEASURES) as (keyof Amounts)[])
      .filter((measure) => measure in group.peak)
      .map((measure) => ({ ...group, measure })),
  );
  const amounts = (heading: string, field: "peak" | "requests" | "limits") => ({
    heading,
    class: "number",
    cell: (row: (typeof rows)[number]) => formatAmount(row.measure, row[field][row.measure]),
  });
  return (
    <>
      {usage.isShared && <p class="muted">This includes the other jobs on the same cluster.</p>}
      <Notices notices={usage.notes} />
      <UsagePlots runs={[{ name: "", usage }]} />
      <details>
        <summary>The busiest pod of each group</summary>
        <Table
          label="Peaks"
          rows={rows}
          columns={[
            { heading: "Group", cell: (row) => row.name },
            { heading: "Resource", cell: (row) => MEASURES[row.measure] },
            amounts("Peak", "peak"),
            amounts("Request", "requests"),
            amounts("Limit", "limits"),
          ]}
        />
      </details>
    </>
  );
}

function Deaths({ deaths }: { deaths: Attempt["deaths"] }) {
  return (
    <Card title="Pods that died">
      {deaths.map(({ pod, container, exitCode, reason, at, lastLines }, index) => (
        <div key={index}>
          <p>
            {exitCode === null
              ? `Pod ${pod} ended`
              : `Container ${container} of pod ${pod} exited with code ${exitCode}`}{" "}
            ({reason}) <span class="muted">{formatDate(at)}</span>
          </p>
          {lastLines && <Terminal label={`Last lines of ${pod}`} text={lastLines} />}
        </div>
      ))}
    </Card>
  );
}

export function Overview({ job, shown }: { job: Job; shown: Attempt }) {
  const rows = job.attempts.map((attempt) => ({
    label: `Attempt ${attempt.attempt}`,
    href: hrefWith({ attempt: attempt.attempt }),
    isCurrent: attempt === shown,
    attempt,
  }));
  return (
    <div class="columns">
      <div>
        <Card title="Timeline">
          <Timeline rows={rows} />
        </Card>
        <Card title="Usage">
          {job.usage ? (
            <UsageOfAttempt usage={job.usage} />
          ) : (
            <p class="muted">History has no sample of this attempt.</p>
          )}
        </Card>
        {shown.deaths.length > 0 && <Deaths deaths={shown.deaths} />}
      </div>
      <Card title="Details">
        <Details job={job} />
      </Card>
    </div>
  );
}
