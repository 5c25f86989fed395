import { useLayoutEffect } from "preact/hooks";

import { JobView } from "../job/JobView";
import { ListView } from "../lists/ListView";
import { NewJobView } from "../new/NewJobView";
import { Title } from "../parts/layout";
import { type Address, go, href } from "../state/address";
import { usualNamespace, useSession } from "../state/session";
import type { Kind } from "../types";
import { ClusterView } from "../views/ClusterView";
import { CompareView } from "../views/CompareView";
import { ScheduleView } from "../views/ScheduleView";
import { ServiceView } from "../views/ServiceView";
import { SweepView } from "../views/SweepView";

export const KINDS: Kind[] = ["jobs", "clusters", "services", "schedules"];

const NAMED_VIEWS = new Map([
  ["jobs", JobView],
  ["clusters", ClusterView],
  ["services", ServiceView],
  ["schedules", ScheduleView],
  ["sweeps", SweepView],
]);

function Redirect({ to }: { to: string }) {
  useLayoutEffect(() => go(to, true), [to]);
  return null;
}

/** Returns what stays the same while the user moves between the tabs or filters of one view. */
export function identityOf({ path }: Address): string {
  const [first = ""] = path;
  return path.slice(0, { new: 1, compare: 4 }[first] ?? 3).join("/");
}

/** Shows the view that the address names. */
export function View({ address: { path, query } }: { address: Address }) {
  const session = useSession();
  const [first = "jobs", namespace, name, other] = path;
  const kind = KINDS.find((each) => each === first);
  const Named = NAMED_VIEWS.get(first);

  if (kind && !namespace) {
    if (query.namespace) return <ListView kind={kind} namespace={query.namespace} />;
    // An address names its namespace, so that it shows the same list to whoever opens it.
    return <Redirect to={href([kind], { ...query, namespace: usualNamespace(session) })} />;
  }
  if (first === "new") return <NewJobView />;
  if (Named && namespace && name) return <Named namespace={namespace} name={name} />;
  if (first === "compare" && namespace && name && other)
    return <CompareView namespace={namespace} first={name} second={other} />;
  return <Title title="There is no such view" parent={{ text: "Jobs", href: href(["jobs"]) }} />;
}
