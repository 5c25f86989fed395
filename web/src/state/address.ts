// A view's address is the fragment of the URL, so the page works under any prefix of an Ingress.
import type { JobSummary, Kind, Summary } from "../types";
import { Store } from "./store";

export type Query = Record<string, string | number | undefined>;

export interface Address {
  path: string[];
  query: Record<string, string | undefined>;
}

function decode(step: string): string {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

function parseFragment(): Address {
  const [, path = "", query] = /^#\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return {
    path: path.split("/").filter(Boolean).map(decode),
    query: Object.fromEntries(new URLSearchParams(query)),
  };
}

export const address = new Store(parseFragment());
addEventListener("hashchange", () => address.set(parseFragment()));

/** Encodes a path and a query, and leaves out the parameters that are empty. */
export function encode(path: string[], query: Query = {}): string {
  const parameters = Object.entries(query)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  const steps = path.map((step) => encodeURIComponent(step).replace("%40", "@"));
  return steps.join("/") + (parameters.length > 0 ? `?${parameters.join("&")}` : "");
}

export function href(path: string[], query: Query = {}): string {
  return `#/${encode(path, query)}`;
}

/** Returns the current address with some parameters changed. */
export function hrefWith(changes: Query): string {
  return href(address.value.path, { ...address.value.query, ...changes });
}

/** With `replace`, Back skips the current address. */
export function go(to: string, replace = false): void {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  address.set(parseFragment());
}

/** Returns a `go` for the end of a slow request, which does nothing if the user has moved on. */
export function goUnlessLeft(): (to: string) => void {
  const start = address.value;
  return (to) => {
    if (address.value === start) go(to);
  };
}

/** Returns an id that names this run for good, even after another job has taken its name. */
export function runId(job: JobSummary): string {
  return `${job.metadata.name}@${job.run ?? job.metadata.uid}`;
}

export function hrefOf(kind: Kind, object: Summary): string {
  const { namespace, name } = object.metadata;
  return href([kind, namespace, kind === "jobs" ? runId(object as JobSummary) : name]);
}
