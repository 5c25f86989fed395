import { useState } from "preact/hooks";

import { ask, tell, tellFailure } from "../shell/messages";
import { goUnlessLeft, href, hrefOf } from "../state/address";
import { post, routeOf } from "../state/api";
import { refresh } from "../state/polling";
import { useSession } from "../state/session";
import type { Action, JobSummary, Kind, Summary } from "../types";
import { Command } from "./Command";

export interface Change {
  /** Is the last step of the route. */
  action: Action | "scale" | "rollback";
  verb: string;
  /** Tells the user that the request was accepted. */
  done: string;
  /** Says what cannot be undone. With it, the user must confirm. */
  warning?: string;
  body?: object;
}

const DELETION: Record<Kind, string> = {
  jobs: "Its driver is stopped, and its own cluster goes with it. History keeps its log and outputs.",
  clusters: "Its pods go, and any job that runs on them fails.",
  services: "It stops serving, and its clusters and revisions go with it.",
  schedules: "Its jobs go with it, even those that are running.",
};

const SUSPENSION: Partial<Record<Kind, string>> = {
  jobs: "Its driver is stopped and its pods go. When it is resumed, it starts from the beginning.",
  clusters: "Its pods go, and any job that runs on them fails.",
  services: "Its pods go, and it serves no requests until it is resumed.",
};

function changeFor(action: Action, kind: Kind): Omit<Change, "action"> {
  switch (action) {
    case "stop":
      return { verb: "Stop", done: "is being stopped", warning: "A stopped job cannot go on." };
    case "suspend":
      return { verb: "Suspend", done: "is being suspended", warning: SUSPENSION[kind] };
    case "resume":
      return { verb: "Resume", done: "is resumed" };
    case "run":
      return { verb: "Run now", done: "has started a job" };
    case "rerun":
      return {
        verb: "Rerun",
        done: "has started again",
        warning: "The new run replaces a finished job of this name, which is then only in history.",
      };
    case "delete":
      return { verb: "Delete", done: "is being deleted", warning: DELETION[kind] };
  }
}

/** Confirms a change if it needs that, asks for it, and tells the user the outcome. */
export async function perform(kind: Kind, object: Summary, change: Change): Promise<void> {
  const { name, namespace, uid } = object.metadata;
  const { action, verb, done, warning, body } = change;
  if (warning && !(await ask({ title: `${verb} ${name}?`, body: warning, verb }))) return;
  const go = goUnlessLeft();
  try {
    const route = routeOf(kind, object, [action]);
    const { started, notices } = await post<{ started?: JobSummary }>(route, { uid, ...body });
    tell({ lines: [`The ${kind.slice(0, -1)} ${name} ${done}.`, ...notices] });
    if (started) go(hrefOf("jobs", started));
    if (action === "delete") go(href([kind], { namespace }));
    refresh();
  } catch (error) {
    tellFailure(error);
  }
}

interface Props {
  kind: Kind;
  object: Summary;
}

/** Shows a button for each action that the object allows now. */
export function Actions({ kind, object }: Props) {
  const [isBusy, setBusy] = useState(false);
  const button = (action: Action) => {
    const change = { action, ...changeFor(action, kind) };
    const click = () => {
      if (isBusy) return;
      setBusy(true);
      void perform(kind, object, change).finally(() => setBusy(false));
    };
    return (
      <button key={action} class={action} aria-disabled={isBusy} onClick={click}>
        {change.verb}
      </button>
    );
  };
  return <>{object.actions.map(button)}</>;
}

/** Opens Ray's dashboard, or where the server is on another machine, says how to. */
export function DashboardButton({ kind, object }: Props) {
  const isOnThisMachine =
    useSession().isPersonal && ["127.0.0.1", "localhost"].includes(location.hostname);
  const { name, namespace } = object.metadata;
  const openDashboard = async () => {
    const { url } = await post<{ url: string }>(routeOf(kind, object, ["dashboard"]));
    open(url, "_blank", "noopener");
  };
  const explain = () =>
    ask({
      title: "Open Ray's dashboard",
      body: (
        <>
          <p>A dashboard runs the scripts of its pod, so a shared page does not serve it. Type:</p>
          <Command
            text={`heliostat dashboard ${kind.slice(0, -1)}/${name} -n ${namespace} --context CONTEXT`}
          />
        </>
      ),
    });
  const click = () => void (isOnThisMachine ? openDashboard().catch(tellFailure) : explain());
  return <button onClick={click}>Ray dashboard</button>;
}
