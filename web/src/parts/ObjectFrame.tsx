import type { ComponentChildren } from "preact";

import { capitalized } from "../format";
import { address, href } from "../state/address";
import { routeOf } from "../state/api";
import { usePoll } from "../state/polling";
import { useStore } from "../state/store";
import type { Kind, Summary } from "../types";
import { Actions, DashboardButton } from "./actions";
import { Badge, toneOf, toneOfService } from "./Badge";
import { CopyButton } from "./Command";
import { Tabs, Title } from "./layout";
import { Loaded } from "./Loaded";
import { Pods } from "./Pods";

function Manifest({ kind, object }: { kind: Kind; object: Summary }) {
  const polled = usePoll<{ yaml: string }>(routeOf(kind, object, ["manifest"]), () => 10_000);
  return (
    <Loaded polled={polled}>
      {({ yaml }) => (
        <section class="card" aria-label="Manifest">
          <div class="row spread">
            <p class="muted">Values that look secret are shown as ***.</p>
            <CopyButton text={yaml} label="the manifest" />
          </div>
          <pre class="manifest" tabIndex={0}>
            {yaml}
          </pre>
        </section>
      )}
    </Loaded>
  );
}

interface Props {
  kind: Kind;
  object: Summary;
  title?: string;
  hasDashboard?: boolean;
  verdict: ComponentChildren;
  /**
   * Maps the last step of each tab's address to its content. The first tab's step is "overview".
   */
  tabs: Record<string, ComponentChildren>;
}

/** Lays out the view of one object: its title and actions, its verdict, and its tabs. */
export function ObjectFrame({ kind, object, title, hasDashboard, verdict, tabs }: Props) {
  const { path, query } = useStore(address);
  const { name, namespace } = object.metadata;
  const all: Props["tabs"] = {
    ...tabs,
    ...(kind !== "schedules" && { pods: <Pods kind={kind} object={object} /> }),
    manifest: <Manifest kind={kind} object={object} />,
  };
  const current = Object.keys(all).find((step) => step === path[3]) ?? "overview";
  const tone = (kind === "services" ? toneOfService : toneOf)(object.state);
  return (
    <>
      <Title
        title={title ?? name}
        parent={{ text: `${capitalized(kind)} in ${namespace}`, href: href([kind], { namespace }) }}
        badge={<Badge state={object.state} tone={tone} />}
      >
        {hasDashboard && <DashboardButton kind={kind} object={object} />}
        <Actions kind={kind} object={object} />
      </Title>
      {verdict}
      <Tabs
        label="Parts of this view"
        tabs={Object.keys(all).map((step) => ({
          text: step === "pods" ? "Pods and events" : capitalized(step),
          href: href([...path.slice(0, 3), step], { attempt: query.attempt }),
          isCurrent: step === current,
        }))}
      />
      {all[current]}
    </>
  );
}
