import { useEffect, useRef } from "preact/hooks";

import { capitalized } from "../format";
import { Command } from "../parts/Command";
import { Title } from "../parts/layout";
import { Loaded } from "../parts/Loaded";
import { type Column, Table } from "../parts/Table";
import { address, href } from "../state/address";
import { ALL_NAMESPACES, rememberNamespace, useSession } from "../state/session";
import { useStore } from "../state/store";
import type { Kind, Summary } from "../types";
import { COLUMNS } from "./columns";
import { Filters } from "./Filters";
import { ListEnd, useList } from "./paging";
import { useComparison } from "./selection";

const FIRST_STEPS: Record<Kind, { advice: string; command: string; rest?: string }> = {
  jobs: {
    advice: "In your project's folder, this runs a script on a new Ray cluster:",
    command: "run --working-dir .",
    rest: " -- python train.py",
  },
  clusters: { advice: "This starts a cluster that jobs can share:", command: "up dev --workers 2" },
  services: { advice: "This serves the RayService in a file:", command: "run service.yaml" },
  schedules: {
    advice: "This schedules the RayCronJob in a file:",
    command: "apply -f nightly.yaml",
  },
};

function Empty({ kind, namespace }: { kind: Kind; namespace: string }) {
  const { advice, command, rest = "" } = FIRST_STEPS[kind];
  const context = useSession().isLocal ? "" : " --context CONTEXT";
  const isAll = namespace === ALL_NAMESPACES;
  const flags = context + (isAll || namespace === "default" ? "" : ` -n ${namespace}`);
  return (
    <section class="empty">
      <h2>
        There are no {kind} {isAll ? "yet" : `in ${namespace}`}
      </h2>
      <p>{advice}</p>
      <Command text={`heliostat ${command}${flags}${rest}`} />
    </section>
  );
}

/** Returns the last second of that day in the browser's time zone. */
function endOf(day?: string): string | undefined {
  const end = new Date(`${day ?? ""}T23:59:59`);
  return Number.isNaN(end.getTime()) ? undefined : end.toISOString();
}

export function ListView({ kind, namespace }: { kind: Kind; namespace: string }) {
  const { search, state, labels, day, sort = "-created", limit = "100" } = useStore(address).query;
  const isAll = namespace === ALL_NAMESPACES;
  const filters = { search, state, labels, until: endOf(day) };
  const polled = useList<Summary>(kind, {
    namespace: isAll ? "" : namespace,
    ...filters,
    sort,
    limit,
  });
  const session = useSession();
  const [tick, comparison] = useComparison();
  // The answer about another namespace stays until this one's arrives, and this one may be refused.
  const lastAnswer = useRef(polled.data);
  useEffect(() => {
    if (polled.data && polled.data !== lastAnswer.current) rememberNamespace(session, namespace);
    lastAnswer.current = polled.data;
  }, [polled.data, session, namespace]);

  const columns = [...COLUMNS[kind]];
  if (isAll) columns.splice(2, 0, { heading: "Namespace", cell: (row) => row.metadata.namespace });
  if (kind === "jobs") columns.unshift(tick as Column<Summary>);
  const noRows = Object.values(filters).some(Boolean) ? (
    <section class="empty">
      <h2>No {kind} match</h2>
      <a href={href([kind], { namespace })}>Clear the filters</a>
    </section>
  ) : (
    <Empty kind={kind} namespace={namespace} />
  );

  return (
    <>
      <Title title={capitalized(kind)}>
        {kind === "jobs" && (
          <a class="button primary" href={href(["new"], { namespace: isAll ? "" : namespace })}>
            New job
          </a>
        )}
      </Title>
      <Filters kind={kind} list={polled.data} />
      <Loaded polled={polled}>
        {(list) => (
          <>
            {list.items.length > 0 && (
              <Table
                label={capitalized(kind)}
                columns={columns}
                rows={list.items}
                keyOf={(row) => row.metadata.uid}
                sort={sort}
                stacks
              />
            )}
            {list.items.length === 0 && list.isComplete && noRows}
            {kind === "jobs" && list.hasMore && sort !== "-created" && (
              <p class="muted">
                This order covers every job that exists, and the newest {limit} in history.
              </p>
            )}
            <ListEnd list={list} limit={Number(limit)} />
          </>
        )}
      </Loaded>
      {polled.error?.status === 403 && isAll && (
        <p>Type a namespace above in which you may list {kind}.</p>
      )}
      {comparison}
    </>
  );
}
