import { count } from "../format";
import { perform } from "../parts/actions";
import { Badge, toneOfService } from "../parts/Badge";
import { Card, Facts } from "../parts/layout";
import { Loaded, Notices } from "../parts/Loaded";
import { ObjectFrame } from "../parts/ObjectFrame";
import { Table } from "../parts/Table";
import { Ago } from "../parts/Time";
import { Verdict } from "../parts/Verdict";
import { href } from "../state/address";
import { usePoll } from "../state/polling";
import type { Service, ServiceCluster } from "../types";

const HEADLINES: Record<string, string> = {
  Failed: "has failed",
  UpdateFailed: "still serves, but its update has failed",
  RollingBack: "is rolling back",
  Progressing: "is applying its latest spec",
};

function ServeBadge({ status }: { status: string }) {
  return <Badge state={status.toLowerCase().replace("_", " ")} tone={toneOfService(status)} />;
}

/** Lists each deployment of each application on one cluster, with its replicas. */
function Applications({ service, cluster }: { service: Service; cluster: ServiceCluster }) {
  const rows = Object.entries(cluster.applicationStatuses ?? {}).flatMap(([application, own]) => {
    const deployments = Object.entries(own.serveDeploymentStatuses ?? {});
    if (deployments.length === 0) return [{ application, deployment: "", ...own }];
    return deployments.map(([deployment, status]) => ({ application, deployment, ...status }));
  });
  const replicasOf = ({ application, deployment }: (typeof rows)[number]) =>
    service.replicas
      .filter((replica) => replica.cluster === cluster.rayClusterName)
      .filter((replica) => replica.application === application && replica.deployment === deployment)
      .map(({ id, state }) => (
        <div key={id}>
          <code>{id}</code> <span class="muted">{state.toLowerCase()}</span>
        </div>
      ));
  const applicationCell = ({ application, message }: (typeof rows)[number]) => (
    <>
      {application}
      {message && <p class="cause">{message.trim().split("\n").at(-1)}</p>}
    </>
  );
  return (
    <Table
      label={`Applications on ${cluster.rayClusterName}`}
      rows={rows}
      stacks
      empty="Ray Serve has no applications here yet."
      columns={[
        { heading: "Application", class: "main", cell: applicationCell },
        { heading: "Deployment", cell: (row) => row.deployment },
        { heading: "Status", class: "state", cell: (row) => <ServeBadge status={row.status} /> },
        { heading: "Replicas", class: "wide", cell: replicasOf },
      ]}
    />
  );
}

function Upgrade({ service, pending }: { service: Service; pending: ServiceCluster }) {
  const applications = Object.values(pending.applicationStatuses ?? {});
  const running = applications.filter(({ status }) => status === "RUNNING").length;
  const bar = (label: string, percent: number, text = `${percent}%`) => (
    <span class="row">
      <progress aria-label={label} max={100} value={percent} /> {text}
    </span>
  );
  const facts = {
    "New cluster": <ClusterLink service={service} cluster={pending} />,
    Applications: bar(
      "Applications that run on the new cluster",
      (100 * running) / Math.max(applications.length, 1),
      applications.length > 0
        ? `${running} of ${applications.length} running`
        : "none deployed yet",
    ),
    Capacity:
      pending.targetCapacity !== undefined &&
      bar("Its share of the capacity", pending.targetCapacity),
    Traffic: bar("Its share of the traffic", pending.trafficRoutedPercent ?? 0),
  };
  return (
    <Card title={service.why.active ? "Upgrade" : "First start"}>
      <Facts facts={facts} />
      {applications.length > 0 && <Applications service={service} cluster={pending} />}
    </Card>
  );
}

function ClusterLink({ service, cluster }: { service: Service; cluster: ServiceCluster }) {
  const name = cluster.rayClusterName;
  return <a href={href(["clusters", service.summary.metadata.namespace, name])}>{name}</a>;
}

function Revisions({ service: { summary, why } }: { service: Service }) {
  const newest = why.revisions.at(-1)?.revision;
  const button = ({ revision }: { revision: number }) => {
    if (revision === newest) return <span class="tag">current</span>;
    const click = () =>
      void perform("services", summary, {
        action: "rollback",
        verb: "Roll back",
        done: `is rolling back to revision ${revision}`,
        warning: `It takes the spec of revision ${revision}, and its replicas may be replaced.`,
        body: { revision },
      });
    return (
      <button class="small" aria-label={`Roll back to revision ${revision}`} onClick={click}>
        Roll back
      </button>
    );
  };
  return (
    <Table
      label="Revisions"
      rows={why.revisions.toReversed()}
      stacks
      empty="No revision is visible. You need permission to list Secrets."
      columns={[
        { heading: "Revision", class: "main", cell: (row) => `Revision ${row.revision}` },
        { heading: "Created", class: "number", cell: (row) => <Ago time={row.createdAt} /> },
        {
          heading: "First served",
          class: "number",
          cell: (row) => (row.servedAt ? <Ago time={row.servedAt} /> : "never"),
        },
        { heading: "Roll back", class: "action", cell: button },
      ]}
    />
  );
}

function ServiceOverview({ service }: { service: Service }) {
  const { active, pending, url } = service.why;
  const facts = {
    Address: url && <code>{url}</code>,
    Cluster: active && <ClusterLink service={service} cluster={active} />,
    Created: <Ago time={service.summary.metadata.creationTimestamp} />,
  };
  return (
    <div class="columns">
      <div>
        {pending && <Upgrade service={service} pending={pending} />}
        {active && (
          <Card title="Applications">
            <Applications service={service} cluster={active} />
          </Card>
        )}
        <Card title="Revisions">
          <Revisions service={service} />
        </Card>
      </div>
      <Card title="Details">
        <Facts facts={facts} />
      </Card>
    </div>
  );
}

function ShownService({ service }: { service: Service }) {
  const { summary, why } = service;
  const state = HEADLINES[summary.state] ?? `is ${summary.state.toLowerCase()}`;
  const endpoints = summary.endpoints > 0 ? ` It has ${count(summary.endpoints, "endpoint")}.` : "";
  return (
    <ObjectFrame
      kind="services"
      object={summary}
      hasDashboard={summary.endpoints > 0}
      verdict={
        <Verdict
          tone={toneOfService(summary.state)}
          headline={`The service ${state}.${endpoints}`}
          diagnosis={why.diagnosis ?? { summary: why.message }}
        >
          <Notices notices={why.ineffectiveEdits} />
        </Verdict>
      }
      tabs={{ overview: <ServiceOverview service={service} /> }}
    />
  );
}

export function ServiceView({ namespace, name }: { namespace: string; name: string }) {
  const polled = usePoll<Service>({ path: ["services", name], query: { namespace } });
  return <Loaded polled={polled}>{(service) => <ShownService service={service} />}</Loaded>;
}
