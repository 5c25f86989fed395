import { formatDate, formatSeconds } from "../format";
import { Store, useStore } from "../state/store";
import type { JobSummary } from "../types";

const now = new Store(Date.now());
setInterval(() => now.set(Date.now()), 1000);

/** Shows how long ago a time was, or how far off it is. Its tooltip has the date. */
export function Ago({ time }: { time: string | null }) {
  const seconds = (useStore(now) - Date.parse(time ?? "")) / 1000;
  if (!time) return null;
  return (
    <time dateTime={time} title={formatDate(time)}>
      {seconds < -2 ? `in ${formatSeconds(-seconds)}` : `${formatSeconds(seconds, 1)} ago`}
    </time>
  );
}

/** Shows the time from `start` to `end`, or up to now. */
export function Elapsed({ start, end }: { start: string; end?: string | null }) {
  const current = useStore(now);
  return <>{formatSeconds(((end ? Date.parse(end) : current) - Date.parse(start)) / 1000)}</>;
}

export function RunningTime({ job }: { job: JobSummary }) {
  if (!job.startedAt || job.state === "deleted") return null;
  return <Elapsed start={job.startedAt} end={job.endedAt} />;
}
