import { useState } from "preact/hooks";

import { count, formatAmount, formatDate } from "../format";
import { Cause, JobName, OwnerLink, RUNNING_TIME, stateColumn } from "../lists/columns";
import { ListEnd, MOST_ROWS, useList } from "../lists/paging";
import { perform } from "../parts/actions";
import { toneOf } from "../parts/Badge";
import { Card, Facts } from "../parts/layout";
import { Loaded } from "../parts/Loaded";
import { ObjectFrame } from "../parts/ObjectFrame";
import { Table } from "../parts/Table";
import { Elapsed } from "../parts/Time";
import { Verdict } from "../parts/Verdict";
import { usePoll } from "../state/polling";
import type { Cluster, ClusterSummary, Group, JobSummary } from "../types";

function Scale({ cluster, group }: { cluster: ClusterSummary; group: Group }) {
  const [typed, setTyped] = useState<string>();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const replicas = Number(typed ?? group.replicas);
    const fewer = group.replicas - replicas;
    void perform("clusters", cluster, {
      action: "scale",
      verb: "Scale",
      done: `now asks for ${count(replicas, "replica")} in group ${group.name}`,
      warning:
        fewer > 0
          ? `Group ${group.name} loses ${count(fewer, "replica")}, with whatever runs there.`
          : undefined,
      body: { group: group.name, replicas },
    }).then(() => setTyped(undefined));
  };
  return (
    <form class="row scale" onSubmit={submit}>
      <input
        type="number"
        min={0}
        required
        aria-label={`Replicas of ${group.name}`}
        value={typed ?? group.replicas}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button aria-label={`Scale ${group.name}`}>Scale</button>
    </form>
  );
}

function Groups({ cluster: { summary, groups } }: { cluster: Cluster }) {
  const requests = ({ requests: { cpu, memory, gpu } }: Group) =>
    [cpu && `${formatAmount("cpu", cpu)} CPU`, formatAmount("memory", memory), gpu && `${gpu} GPU`]
      .filter(Boolean)
      .join(", ") || null;
  const range = ({ isHead, minReplicas, maxReplicas }: Group) =>
    !isHead &&
    (maxReplicas === null ? `${minReplicas} or more` : `${minReplicas} to ${maxReplicas}`);
  return (
    <Table
      label="Groups"
      rows={groups}
      keyOf={(group) => group.name}
      stacks
      columns={[
        { heading: "Group", class: "main", cell: (group) => group.name },
        { heading: "Ready pods", cell: (group) => `${group.readyPods} of ${group.desiredPods}` },
        groups.some(requests) && { heading: "Each requests", cell: requests },
        { heading: "Range", cell: range },
        {
          heading: "Replicas",
          class: "wide",
          cell: (group) => !group.isHead && <Scale cluster={summary} group={group} />,
        },
      ]}
    />
  );
}

/** Lists the admitted jobs, and then the others in the order in which they will be admitted. */
function Queue({ cluster: { summary, admitted } }: { cluster: Cluster }) {
  const { namespace, name } = summary.metadata;
  const query = { namespace, cluster: name, sort: "created", limit: MOST_ROWS };
  const isIn = ({ state, metadata }: JobSummary) =>
    Number(state === "running" || admitted[metadata.name] === metadata.uid);
  const nameCell = (job: JobSummary) => (
    <>
      <JobName job={job} />
      <Cause object={job} />
    </>
  );
  return (
    <Loaded polled={useList<JobSummary>("jobs", query)}>
      {(list) => (
        <>
          <Table
            label="Queue"
            rows={list.items.toSorted((a, b) => isIn(b) - isIn(a) || b.priority - a.priority)}
            keyOf={(job) => job.metadata.uid}
            stacks
            empty="No job runs here, and none waits."
            columns={[
              { heading: "Job", class: "main", cell: nameCell },
              { ...stateColumn(), sort: undefined },
              { heading: "Priority", class: "number", cell: (job) => job.priority },
              { ...RUNNING_TIME, sort: undefined },
            ]}
          />
          <ListEnd list={list} limit={MOST_ROWS} />
        </>
      )}
    </Loaded>
  );
}

function ClusterOverview({ cluster }: { cluster: Cluster }) {
  const { summary } = cluster;
  const facts = {
    Created: formatDate(summary.metadata.creationTimestamp),
    Owner: summary.owner && <OwnerLink cluster={summary} />,
    "Idle for": summary.idleSince && <Elapsed start={summary.idleSince} />,
    "Idle timeout": cluster.idleTimeout || "None, so it stays until it is deleted",
    "Jobs at once": cluster.maxRunningJobs || "Any number",
    Autoscaling: cluster.isAutoscaled ? "On, so Ray sets the replicas" : "Off",
  };
  return (
    <div class="columns">
      <div>
        <Card title="Groups">
          <Groups cluster={cluster} />
        </Card>
        <Card title="Queue">
          <Queue cluster={cluster} />
        </Card>
      </div>
      <Card title="Details">
        <Facts facts={facts} />
      </Card>
    </div>
  );
}

function ShownCluster({ cluster }: { cluster: Cluster }) {
  const { summary, diagnosis } = cluster;
  const workers =
    summary.desiredWorkers > 0 && summary.state !== "suspended"
      ? `, with ${summary.readyWorkers} of ${count(summary.desiredWorkers, "worker")}`
      : "";
  return (
    <ObjectFrame
      kind="clusters"
      object={summary}
      hasDashboard={cluster.groups.some((group) => group.isHead && group.readyPods > 0)}
      verdict={
        <Verdict
          tone={diagnosis ? "waiting" : toneOf(summary.state)}
          headline={`The cluster is ${summary.state}${workers}.`}
          diagnosis={diagnosis ?? { summary: summary.message }}
        />
      }
      tabs={{ overview: <ClusterOverview cluster={cluster} /> }}
    />
  );
}

export function ClusterView({ namespace, name }: { namespace: string; name: string }) {
  const polled = usePoll<Cluster>({ path: ["clusters", name], query: { namespace } });
  return <Loaded polled={polled}>{(cluster) => <ShownCluster cluster={cluster} />}</Loaded>;
}
