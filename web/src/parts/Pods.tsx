import { routeOf } from "../state/api";
import { usePoll } from "../state/polling";
import type { Kind, PodsAndEvents, Summary } from "../types";
import { Badge, type Tone } from "./Badge";
import { Card } from "./layout";
import { Loaded } from "./Loaded";
import { Sentence } from "./Sentence";
import { Table } from "./Table";
import { Ago } from "./Time";

function toneOfPod({ isReady, status }: PodsAndEvents["pods"][number]): Tone {
  if (isReady) return "good";
  return /Err|BackOff|OOM|Evicted|Failed/.test(status) ? "bad" : "waiting";
}

export function Pods({ kind, object }: { kind: Kind; object: Summary }) {
  const polled = usePoll<PodsAndEvents>(routeOf(kind, object, ["pods"]), () => 4000);
  return (
    <Loaded polled={polled}>
      {({ pods, events }) => (
        <>
          <Card title="Pods">
            <Table
              label="Pods"
              rows={pods}
              stacks
              empty="There are no pods now."
              columns={[
                { heading: "Name", class: "main", cell: (pod) => pod.name },
                {
                  heading: "Status",
                  class: "state",
                  cell: (pod) => <Badge state={pod.status} tone={toneOfPod(pod)} />,
                },
                { heading: "Group", cell: (pod) => pod.group },
                { heading: "Restarts", class: "number", cell: (pod) => pod.restarts },
                pods.some((pod) => pod.node) && {
                  heading: "Node",
                  cell: (pod) => pod.node || null,
                },
                {
                  heading: "Created",
                  class: "number",
                  cell: (pod) => <Ago time={pod.createdAt} />,
                },
              ]}
            />
          </Card>
          <Card title="Events">
            <Table
              label="Events"
              rows={events}
              stacks
              empty="There are no recent events."
              columns={[
                {
                  heading: "Message",
                  class: "main plain message",
                  cell: (event) => <Sentence text={event.message} />,
                },
                {
                  heading: "Reason",
                  class: "state",
                  cell: (event) => (
                    <Badge state={event.reason} tone={event.isWarning ? "waiting" : "quiet"} />
                  ),
                },
                { heading: "About", cell: (event) => event.about },
                { heading: "When", class: "number", cell: (event) => <Ago time={event.at} /> },
              ]}
            />
          </Card>
        </>
      )}
    </Loaded>
  );
}
