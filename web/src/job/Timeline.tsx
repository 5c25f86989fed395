import { formatSeconds } from "../format";
import type { Attempt } from "../types";

export interface TimelineRow {
  label: string;
  href?: string;
  isCurrent?: boolean;
  attempt: Attempt;
}

function lengthOf({ timeline }: Attempt): number {
  return timeline.reduce((sum, { seconds }) => sum + seconds, 0);
}

function formatStage(seconds: number): string {
  return seconds < 60 ? `${seconds.toFixed(1)}s` : formatSeconds(seconds);
}

/** Draws the stages of each attempt as one bar. All bars have the same scale. */
export function Timeline({ rows }: { rows: TimelineRow[] }) {
  const longest = Math.max(...rows.map(({ attempt }) => lengthOf(attempt)), 0.001);
  return (
    <ol class="timeline">
      {rows.map(({ label, href, isCurrent, attempt }) => (
        <li key={label}>
          <p>
            {href && !isCurrent ? <a href={href}>{label}</a> : <strong>{label}</strong>}{" "}
            <span class="muted">
              {attempt.verdict} · {formatStage(lengthOf(attempt))}
            </span>
          </p>
          <div class="bar" style={{ width: `${(100 * lengthOf(attempt)) / longest}%` }}>
            {attempt.timeline.map(({ stage, seconds }) => (
              <span
                key={stage}
                class={`stage-${stage}`}
                title={`${stage}: ${formatStage(seconds)}`}
                style={{ flexGrow: seconds * 1000 }}
              />
            ))}
          </div>
          <ul class="stages">
            {attempt.timeline.map(({ stage, seconds }) => (
              <li key={stage} class={`stage-${stage}`}>
                {stage} <strong>{formatStage(seconds)}</strong>
              </li>
            ))}
          </ul>
        </li>
      ))}
    </ol>
  );
}
