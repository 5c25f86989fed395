import { useState } from "preact/hooks";

import { Terminal } from "../log/Terminal";
import { Facts } from "../parts/layout";
import { Sentence } from "../parts/Sentence";
import { tellFailure } from "../shell/messages";
import { get, routeOf } from "../state/api";
import type { Attempt, JobSummary } from "../types";

/**
 * Shows what `heliostat why` adds for a live job. That runs code on the cluster, so it waits for a
 * click.
 */
export function Inside({ job, knownCause }: { job: JobSummary; knownCause: string }) {
  const [seen, setSeen] = useState<Attempt>();
  const [isLooking, setLooking] = useState(false);
  const look = () => {
    if (isLooking) return;
    setLooking(true);
    get<Attempt>(routeOf("jobs", job, ["inside"]))
      .then(setSeen, tellFailure)
      .finally(() => setLooking(false));
  };
  const waits = seen?.waitingFor.flatMap(({ summary, lines }) => [summary, lines]).filter(Boolean);
  const facts = seen && {
    Found: (!knownCause || seen.cause !== knownCause) && (
      <Sentence text={[seen.summary || "Nothing is known to be wrong", seen.remedy].join(". ")} />
    ),
    "Waiting for": waits?.length ? <Terminal label="Waiting for" text={waits.join("\n")} /> : null,
    "Where it is": seen.positions.length > 0 && (
      <Terminal label="Where it is" text={seen.positions.join("\n")} />
    ),
  };
  return (
    <>
      {facts && <Facts facts={facts} />}
      <button class="small" aria-disabled={isLooking} onClick={look}>
        {isLooking ? "Looking…" : "What is it doing now?"}
      </button>
    </>
  );
}
