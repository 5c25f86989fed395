import { useLayoutEffect, useState } from "preact/hooks";

import { count } from "../format";
import { Loaded } from "../parts/Loaded";
import { go, hrefWith } from "../state/address";
import type { Route } from "../state/api";
import { useOnce } from "../state/polling";
import type { LogMatches } from "../types";
import { Marked } from "./Terminal";

/**
 * Puts the text in the address. `onSearch` is also called if that has not changed, since a log
 * grows.
 */
export function SearchBox({ search = "", onSearch }: { search?: string; onSearch: () => void }) {
  const [typed, setTyped] = useState(search);
  useLayoutEffect(() => setTyped(search), [search]);
  const find = (text: string) => {
    if (text !== search) go(hrefWith({ search: text }));
    onSearch();
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    find(typed);
  };
  const type = (text: string) => {
    setTyped(text);
    if (!text) find("");
  };
  return (
    <form role="search" class="grows" onSubmit={submit}>
      <input
        type="search"
        aria-label="Search the log"
        placeholder="Search the whole log"
        value={typed}
        onInput={(event) => type(event.currentTarget.value)}
      />
    </form>
  );
}

interface Props {
  route: Route;
  wanted: string;
  attempt: number;
}

/**
 * Lists the lines that hold `wanted`. The server searches the whole log, and not only what is
 * shown.
 */
export function Matches({ route, wanted, attempt }: Props) {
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
                <a href={hrefWith({ attempt, from: context, before: undefined })}>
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
