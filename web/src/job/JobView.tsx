import { Log } from "../log/Log";
import { type Tone, toneOf } from "../parts/Badge";
import { Loaded } from "../parts/Loaded";
import { ObjectFrame } from "../parts/ObjectFrame";
import { Verdict } from "../parts/Verdict";
import { address } from "../state/address";
import { type Polled, usePoll } from "../state/polling";
import { useStore } from "../state/store";
import type { Answer, Attempt, Job } from "../types";
import { Inside } from "./Inside";
import { Outputs } from "./Outputs";
import { Overview } from "./Overview";

function isActive({ summary }: Job): boolean {
  return summary.state === "running" || summary.state === "queued";
}

export function useJob(namespace: string, id: string, attempt?: string): Polled<Job & Answer> {
  const route = { path: ["jobs", id], query: { namespace, attempt } };
  return usePoll<Job>(route, (job) => (isActive(job) ? 2000 : 5000));
}

/** Returns the attempt that was asked for, or else the last. */
export function shownAttempt(job: Job): Attempt {
  return job.attempts.find(({ attempt }) => attempt === job.attempt) as Attempt;
}

function ShownJob({ job }: { job: Job }) {
  const { summary, attempts } = job;
  const { path } = useStore(address);
  const shown = shownAttempt(job);
  const isLast = shown === attempts.at(-1);
  const isLive = isLast && isActive(job);
  const isOverview = (path[3] ?? "overview") === "overview";
  const subject = attempts.length > 1 ? `Attempt ${shown.attempt}` : "The job";
  const isTroubled = isLive && shown.cause !== "";
  const headline = `${subject} ${shown.verdict}${isTroubled ? ", and something is wrong" : ""}.`;
  const tone = (): Tone => {
    if (!isLast) return shown.verdict.startsWith("failed") ? "bad" : "quiet";
    return isTroubled ? "waiting" : toneOf(summary.state);
  };
  // Without a diagnosis, the status message is all that is known, and `evidence` has the whole of
  // it.
  const message = isLast ? summary.message : "";
  const diagnosis = {
    ...shown,
    summary: shown.summary || message,
    evidence: isOverview && !message.includes(shown.evidence) ? shown.evidence : "",
  };
  return (
    <ObjectFrame
      kind="jobs"
      object={summary}
      title={job.run.id}
      hasDashboard={summary.state === "running"}
      verdict={
        <Verdict tone={tone()} headline={headline} diagnosis={diagnosis}>
          {isLive && isOverview && (
            <Inside key={shown.attempt} job={summary} knownCause={shown.cause} />
          )}
        </Verdict>
      }
      tabs={{
        overview: <Overview job={job} shown={shown} />,
        logs: <Log key={shown.attempt} job={summary} attempt={shown.attempt} isLive={isLive} />,
        outputs: <Outputs job={summary} attempt={shown.attempt} />,
      }}
    />
  );
}

export function JobView({ namespace, name }: { namespace: string; name: string }) {
  const polled = useJob(namespace, name, useStore(address).query.attempt);
  return <Loaded polled={polled}>{(job) => <ShownJob job={job} />}</Loaded>;
}
