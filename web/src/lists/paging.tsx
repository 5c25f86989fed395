import { count } from "../format";
import { encode, hrefWith, type Query } from "../state/address";
import { get } from "../state/api";
import { type Polled, useRepeated } from "../state/polling";
import type { Answer, Kind, List } from "../types";

export const MOST_ROWS = 1000;

/** A long list arrives in parts, so it is asked for more often until it is complete. */
export function useList<T>(kind: Kind, query: Query): Polled<List<T> & Answer> {
  const load = async (signal: AbortSignal, shown?: List<T> & Answer) => {
    const list = await get<List<T>>({ path: [kind], query }, signal);
    // Now and then the server reads a list afresh, and rows must not vanish meanwhile.
    return shown?.isComplete && !list.isComplete ? shown : list;
  };
  return useRepeated(encode([kind], query), load, (list) => (list.isComplete ? 2000 : 200));
}

/** Says whether a list is whole, and offers more of it. */
export function ListEnd({ list, limit }: { list: List<unknown>; limit: number }) {
  if (!list.isComplete) return <p class="loading">Still loading…</p>;
  if (!list.hasMore) return null;
  return (
    <p class="row muted">
      {limit < MOST_ROWS ? (
        <a class="button" href={hrefWith({ limit: Math.min(limit * 3, MOST_ROWS) })}>
          Show more
        </a>
      ) : (
        `A list has at most ${count(MOST_ROWS, "row")}, so search or filter to see others.`
      )}
    </p>
  );
}
