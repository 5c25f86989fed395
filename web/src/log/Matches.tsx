import { count } from "../format";
import { Loaded } from "../parts/Loaded";
import { hrefWith } from "../state/address";
import type { Route } from "../state/api";
import { useOnce } from "../state/polling";
import type { LogMatches } from "../types";
import { Marked } from "./Terminal";

/** Lists the lines that hold `wanted`. The server searches the whole log, and not only what is shown. */
export function Matches({ route, wanted }: { route: Route; wanted: string }) {
  return (
    <Loaded polled={useOnce<LogMatches>(route)}>
      {({ items, hasMore }) => (
        <section class="matches" aria-label="Matches">
          <p class="muted" role="status">
            {hasMore
              ? `These are the first ${items.length} lines that match.`
              : `The log has ${count(items.length, "matching line")}.`}
          </p>
          <ol>
            {items.map(({ context, line }, index) => (
              <li key={index}>
                <a href={hrefWith({ from: context, before: undefined })}>
                  <Marked text={line} wanted={wanted} />
                </a>
              </li>
            ))}
          </ol>
        </section>
      )}
    </Loaded>
  );
}
