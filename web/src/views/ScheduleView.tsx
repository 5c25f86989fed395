import { formatDate } from "../format";
import { JOB_COLUMNS } from "../lists/columns";
import { ListEnd, useList } from "../lists/paging";
import { useComparison } from "../lists/selection";
import { toneOf } from "../parts/Badge";
import { Card, Facts } from "../parts/layout";
import { Loaded } from "../parts/Loaded";
import { ObjectFrame } from "../parts/ObjectFrame";
import { Table } from "../parts/Table";
import { Ago } from "../parts/Time";
import { Verdict } from "../parts/Verdict";
import { address } from "../state/address";
import { usePoll } from "../state/polling";
import { useStore } from "../state/store";
import type { JobSummary, Schedule } from "../types";

function PastRuns({ namespace, name }: { namespace: string; name: string }) {
  const { sort = "-created", limit = "100" } = useStore(address).query;
  const labels = `ray.io/cronjob-name=${name}`;
  const [tick, comparison] = useComparison();
  return (
    <Loaded polled={useList<JobSummary>("jobs", { namespace, labels, sort, limit })}>
      {(list) => (
        <>
          <Table
            label="Past runs"
            rows={list.items}
            keyOf={(job) => job.metadata.uid}
            sort={sort}
            stacks
            empty="It has started no job yet."
            columns={[tick, ...JOB_COLUMNS.filter(({ heading }) => heading !== "Command")]}
          />
          <ListEnd list={list} limit={Number(limit)} />
          {comparison}
        </>
      )}
    </Loaded>
  );
}

function ScheduleOverview({ schedule: { summary, command, next } }: { schedule: Schedule }) {
  const facts = {
    Schedule: <code>{summary.schedule}</code>,
    "Time zone": summary.timeZone || "That of the machine that starts the jobs",
    Command: <code class="lines">{command}</code>,
  };
  return (
    <div class="columns">
      <Card title="Past runs">
        <PastRuns namespace={summary.metadata.namespace} name={summary.metadata.name} />
      </Card>
      <div>
        <Card title="Next runs">
          <Table
            label="Next runs"
            rows={next}
            empty="No run is planned."
            columns={[
              { heading: "In your time zone", cell: formatDate },
              { heading: "From now", class: "number", cell: (time) => <Ago time={time} /> },
            ]}
          />
        </Card>
        <Card title="Details">
          <Facts facts={facts} />
        </Card>
      </div>
    </div>
  );
}

export function ScheduleView({ namespace, name }: { namespace: string; name: string }) {
  const polled = usePoll<Schedule>({ path: ["schedules", name], query: { namespace } });
  return (
    <Loaded polled={polled}>
      {(schedule) => (
        <ObjectFrame
          kind="schedules"
          object={schedule.summary}
          verdict={
            <Verdict
              tone={toneOf(schedule.summary.state)}
              headline={`The schedule ${schedule.why.verdict.replace(/\S+Z$/, formatDate)}.`}
              diagnosis={{ summary: schedule.summary.message }}
            />
          }
          tabs={{ overview: <ScheduleOverview schedule={schedule} /> }}
        />
      )}
    </Loaded>
  );
}
