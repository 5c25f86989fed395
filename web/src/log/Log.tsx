import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { formatBytes } from "../format";
import { download } from "../parts/download";
import { Tabs } from "../parts/layout";
import { Loaded } from "../parts/Loaded";
import { address, encode, go, hrefWith, type Query } from "../state/address";
import { get, type Route, routeOf } from "../state/api";
import { refresh, useRepeated } from "../state/polling";
import { useStore } from "../state/store";
import type { Answer, JobSummary, LogWindow } from "../types";
import { Matches, SearchBox } from "./search";
import { Terminal } from "./Terminal";

const MOST_FOLLOWED_BYTES = 256 * 1024;
const NO_POSITION = { from: undefined, before: undefined };

type Shown = LogWindow & Answer;

/** Adds the new lines to `shown`, or if there are too many, returns the log's last window. */
async function readOn(route: Route, shown: Shown, signal: AbortSignal): Promise<Shown> {
  const next = await get<LogWindow>(
    { ...route, query: { ...route.query, from: shown.end } },
    signal,
  );
  if (!next.isLast || next.end - shown.start > MOST_FOLLOWED_BYTES) return get(route, signal);
  return { ...next, start: shown.start, isFirst: shown.isFirst, lines: shown.lines + next.lines };
}

interface PositionProps {
  shown: LogWindow;
  attempt: number;
  isAtEnd: boolean;
}

/** A link to a place names its attempt, since the job may go on to another. */
function Position({ shown, attempt, isAtEnd }: PositionProps) {
  const link = (text: string, isUseful: boolean, position: Query) =>
    isUseful && (
      <a class="button small" href={hrefWith({ ...NO_POSITION, ...position })}>
        {text}
      </a>
    );
  if (shown.isFirst && isAtEnd) return null;
  return (
    <div class="row">
      {link("Start", !shown.isFirst, { attempt, from: 0 })}
      {link("Earlier", !shown.isFirst, { attempt, before: shown.start })}
      {link("Later", !shown.isLast, { attempt, from: shown.end })}
      {link("End", !isAtEnd, {})}
      <span class="muted">
        Showing {formatBytes(shown.end - shown.start)} of {formatBytes(shown.size)}, from byte{" "}
        {shown.start.toLocaleString("en")}
      </span>
    </div>
  );
}

interface Props {
  job: JobSummary;
  attempt: number;
  isLive: boolean;
}

export function Log({ job, attempt, isLive }: Props) {
  const { source, from, before, search } = useStore(address).query;
  const routeTo = (rest: string[], query: Query = {}) =>
    routeOf("jobs", job, ["log", ...rest], { attempt, source, ...query });
  const route = routeTo([], { from, before });
  const key = encode(route.path, route.query);

  const [isPaused, setPaused] = useState(false);
  useLayoutEffect(() => setPaused(false), [key]);
  const isAtEnd = !from && !before;
  const follows = isAtEnd && !isPaused;
  const isWorkers = source === "workers";
  const polled = useRepeated<Shown>(
    key,
    (signal, shown) => {
      if (shown && !follows) return Promise.resolve(shown);
      // The workers' logs are several files in one text, which changes in more than one place.
      return shown && !isWorkers ? readOn(route, shown, signal) : get(route, signal);
    },
    ({ isCostly }) => (isLive && !isCostly ? 1000 : 10_000),
  );
  const shown = polled.data;

  // The log is read again at once when the job ends, and when following resumes.
  useLayoutEffect(() => (isLive ? refresh : undefined), [isLive]);
  useLayoutEffect(() => (isPaused ? refresh : undefined), [isPaused]);

  const pane = useRef<HTMLPreElement>(null);
  const scrolled = useRef<LogWindow>();
  useLayoutEffect(() => {
    if (!pane.current || scrolled.current === shown) return;
    scrolled.current = shown;
    if (!isAtEnd || follows) pane.current.scrollTop = from ? 0 : pane.current.scrollHeight;
  });
  const followOnlyAtBottom = () => {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = pane.current ?? {};
    setPaused(scrollHeight - scrollTop - clientHeight > 40);
  };
  const toggleFollow = () => {
    setPaused(follows);
    if (!isAtEnd) go(hrefWith(NO_POSITION));
  };
  const [searches, setSearches] = useState(0);
  const sourceTab = (text: string, value?: string) => ({
    text,
    href: hrefWith({ ...NO_POSITION, source: value }),
    isCurrent: source === value,
  });
  const matches = routeTo(["matches"], { search });

  return (
    <div class="log">
      <div class="row">
        <Tabs
          label="Whose log"
          look="choices"
          tabs={[sourceTab("Driver"), sourceTab("Workers", "workers")]}
        />
        <SearchBox search={search} onSearch={() => setSearches(searches + 1)} />
        {(isLive || (isAtEnd && isPaused)) && (
          <label class="row">
            <input type="checkbox" checked={follows} onChange={toggleFollow} /> Follow
          </label>
        )}
        <button onClick={() => download(routeTo(["download"]))}>Download</button>
      </div>
      {search && (
        <Matches
          key={encode([], { ...matches.query, searches })}
          route={matches}
          wanted={search}
          attempt={attempt}
        />
      )}
      <Loaded polled={polled}>
        {(window) => (
          <>
            <Position shown={window} attempt={attempt} isAtEnd={isAtEnd} />
            {(window.lines || window.unfinished) && (
              <Terminal
                label="Log"
                text={window.lines + window.unfinished}
                wanted={search}
                paneRef={pane}
                onScroll={followOnlyAtBottom}
              />
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
