import { useEffect, useRef, useState } from "preact/hooks";

import type { Answer } from "../types";
import { encode } from "./address";
import { ApiError, get, type Route } from "./api";
import { Store } from "./store";

const USUAL_PAUSE_MS = 2000;
// This is a little over the server's own limit.
const ANSWER_LIMIT_MS = 65_000;
const SLOW_ANSWER_MS = 10_000;

/**
 * Has the reason of each poll that cannot reach the server, or whose server cannot reach its
 * target.
 */
export const outages = new Store(new Map<object, string>());
const refreshes = new Store(0);

/** Makes every poll ask again at once. */
export function refresh(): void {
  refreshes.set(refreshes.value + 1);
}

document.addEventListener("visibilitychange", refresh);
addEventListener("online", refresh);

function reportOutage(poll: object, reason?: string): void {
  if (outages.value.get(poll) === reason) return;
  const next = new Map(outages.value);
  if (reason) next.set(poll, reason);
  else next.delete(poll);
  outages.set(next);
}

export interface Polled<T> {
  /** The last answer stays during an outage, and until the first answer for a new key. */
  data?: T;
  error?: ApiError;
}

/** Returns the milliseconds until the next request. */
type Pause<T> = (data: T) => number;

/** Calls `load` again and again while the page is visible, and starts afresh when `key` changes. */
export function useRepeated<T>(
  key: string,
  load: (signal: AbortSignal, previous?: T) => Promise<T>,
  pause: Pause<T> = () => USUAL_PAUSE_MS,
): Polled<T> {
  const [polled, setPolled] = useState<Polled<T>>({});
  const latest = useRef({ load, pause });
  latest.current = { load, pause };

  useEffect(() => {
    let request = new AbortController();
    let timer: number | undefined;
    let data: T | undefined;

    async function ask() {
      request.abort();
      clearTimeout(timer);
      if (document.hidden && data) return;
      request = new AbortController();
      const { signal } = request;
      timer = setTimeout(
        () => reportOutage(latest, "the server is slow to answer"),
        SLOW_ANSWER_MS,
      );
      const limited = AbortSignal.any([signal, AbortSignal.timeout(ANSWER_LIMIT_MS)]);
      const outcome = await latest.current.load(limited, data).catch((error: unknown) => {
        if (error instanceof ApiError) return error;
        throw error;
      });
      if (signal.aborted) return;
      clearTimeout(timer);
      const isFailure = outcome instanceof ApiError;
      reportOutage(latest, isFailure && outcome.isOutage ? outcome.message : undefined);
      if (!isFailure) setPolled({ data: (data = outcome) });
      else if (!outcome.isOutage || !data) setPolled({ error: outcome });
      const wait = isFailure ? USUAL_PAUSE_MS : latest.current.pause(outcome);
      timer = setTimeout(() => void ask(), wait);
    }

    void ask();
    const unsubscribe = refreshes.subscribe(() => void ask());
    return () => {
      unsubscribe();
      request.abort();
      clearTimeout(timer);
      reportOutage(latest);
    };
  }, [key]);
  return polled;
}

export function usePoll<T>(route: Route, pause?: Pause<T>): Polled<T & Answer> {
  return useRepeated(encode(route.path, route.query), (signal) => get<T>(route, signal), pause);
}

/** Asks until the server has answered once. It is for costly routes, which must not be repeated. */
export function useOnce<T>(route: Route): Polled<T & Answer> {
  const [polled, setPolled] = useState<Polled<T & Answer>>({});
  const latest = useRef(route);
  latest.current = route;
  const key = encode(route.path, route.query);
  useEffect(() => {
    const request = new AbortController();
    const { signal } = request;
    function ask() {
      get<T>(latest.current, signal).then(
        (data) => setPolled({ data }),
        (error: unknown) => {
          if (signal.aborted) return;
          setPolled({ error: error as ApiError });
          if ([0, 502].includes((error as ApiError).status)) setTimeout(ask, USUAL_PAUSE_MS);
        },
      );
    }
    ask();
    return () => request.abort();
  }, [key]);
  return polled;
}
