import { shownAttempt, useJob } from "../job/JobView";
import { Timeline } from "../job/Timeline";
import { Badge } from "../parts/Badge";
import { Card, Title } from "../parts/layout";
import { Loaded } from "../parts/Loaded";
import { Table } from "../parts/Table";
import { UsagePlots } from "../parts/UsagePlots";
import { href, hrefOf } from "../state/address";
import { useOnce } from "../state/polling";
import type { Comparison, Job } from "../types";

const LINE_CLASSES: Record<string, string> = { "+": "good", "-": "bad", "@": "muted" };

function Patch({ patch }: { patch: string }) {
  const lines = patch.trimEnd().split("\n");
  return (
    <pre class="patch">
      {lines.slice(patch.startsWith("--- ") ? 2 : 0).map((line, index) => (
        <span key={index} class={LINE_CLASSES[line.charAt(0)]}>
          {line}
        </span>
      ))}
    </pre>
  );
}

/** Lets a long path wrap at its dots. */
function FieldName({ field }: { field: string }) {
  return <>{field.split(/(?=\.)/).flatMap((step) => [<wbr />, step])}</>;
}

function Differences({ fields, names }: { fields: Comparison["fields"]; names: [string, string] }) {
  const values = (heading: string, side: "first" | "second") => ({
    heading,
    class: "value",
    cell: ({ field, [side]: value }: (typeof fields)[number]) => {
      if (value === null) return <span class="muted">not set</span>;
      const isHash = field === "codeDigest" || field === "git.commit";
      return <code>{String(value).slice(0, isHash ? 12 : undefined)}</code>;
    },
  });
  return (
    <Card title="Differences">
      <Table
        label="Differences"
        rows={fields}
        stacks
        empty="The manifests, parameters, verdicts and metrics are the same."
        columns={[
          {
            heading: "Field",
            class: "main plain",
            cell: ({ field }) => <FieldName field={field} />,
          },
          values(names[0], "first"),
          values(names[1], "second"),
        ]}
      />
    </Card>
  );
}

function ChangedFiles({ files }: { files: NonNullable<Comparison["files"]> }) {
  return (
    <Card title="Changed files">
      {files.length === 0 && <p class="muted">The code is the same.</p>}
      {files.map(({ path, change, patch }, index) => (
        <details key={path} open={index < 5}>
          <summary>
            <code>{path}</code> <Badge state={change} />
          </summary>
          <Patch patch={patch} />
        </details>
      ))}
    </Card>
  );
}

function TimesAndUsage({ jobs }: { jobs: Job[] }) {
  const rows = jobs.map((job) => ({
    label: job.run.id,
    href: hrefOf("jobs", job.summary),
    attempt: shownAttempt(job),
  }));
  const runs = jobs.flatMap(({ run, usage }) => (usage ? [{ name: run.id, usage }] : []));
  return (
    <>
      <Card title="Timelines">
        <Timeline rows={rows} />
      </Card>
      <Card title="Usage">
        {runs.length > 0 && <UsagePlots runs={runs} />}
        {jobs.map(
          ({ run, usage }) => !usage && <p class="muted">History has no sample of {run.id}.</p>,
        )}
      </Card>
    </>
  );
}

interface Props {
  namespace: string;
  first: string;
  second: string;
}

export function CompareView({ namespace, first, second }: Props) {
  const jobs = [useJob(namespace, first).data, useJob(namespace, second).data];
  // The server ignores this parameter, which makes the page compare again when a state changes.
  const states = jobs.map((job) => job?.summary.state).join();
  const route = { path: ["jobs", first, "comparison"], query: { namespace, with: second, states } };
  const names: [string, string] = [jobs[0]?.run.id ?? first, jobs[1]?.run.id ?? second];
  return (
    <>
      <Title
        title={names.join(" and ")}
        parent={{ text: `Jobs in ${namespace}`, href: href(["jobs"], { namespace }) }}
      />
      <Loaded polled={useOnce<Comparison>(route)}>
        {({ fields, files }) => (
          <>
            <Differences fields={fields} names={names} />
            {jobs.every((job) => job !== undefined) && <TimesAndUsage jobs={jobs} />}
            {files && <ChangedFiles files={files} />}
          </>
        )}
      </Loaded>
    </>
  );
}
