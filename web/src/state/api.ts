// The token travels in a header. A cookie would also go to every other port of this host.
import type { Answer, Kind, Session, Summary } from "../types";
import { encode, go, type Query } from "./address";
import { Store } from "./store";

const TOKEN_KEY = "heliostat-token";

export class ApiError extends Error {
  /** `status` is 0 if the server did not answer. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }

  get isOutage(): boolean {
    return [0, 502, 503, 504].includes(this.status);
  }
}

export const token = new Store(localStorage.getItem(TOKEN_KEY) ?? "");
/** Is true once the server has refused the token. */
export const needsToken = new Store(false);

export function setToken(value: string): void {
  if (value) localStorage.setItem(TOKEN_KEY, value);
  else localStorage.removeItem(TOKEN_KEY);
  token.set(value);
  needsToken.set(!value);
}

// All tabs of this page sign in and out together.
addEventListener("storage", ({ key, newValue }) => {
  if (key === TOKEN_KEY) setToken(newValue ?? "");
});

/** A route under /page/, with its query. */
export interface Route {
  path: string[];
  query: Query;
}

/** Returns a route about one object. A job is named by its uid, since its name may pass on. */
export function routeOf(kind: Kind, object: Summary, rest: string[], query: Query = {}): Route {
  const { name, namespace, uid } = object.metadata;
  return {
    path: [kind, kind === "jobs" ? `${name}@${uid}` : name, ...rest],
    query: { namespace, ...query },
  };
}

async function send<T>(route: Route, bearer: string, options: RequestInit): Promise<T & Answer> {
  const headers = bearer ? { Authorization: `Bearer ${bearer}` } : undefined;
  let response: Response;
  let text: string;
  try {
    response = await fetch(`page/${encode(route.path, route.query)}`, { ...options, headers });
    text = await response.text();
  } catch {
    throw new ApiError("the server does not answer", 0);
  }
  // A proxy in front of the server may answer with a page of its own.
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (isJson && response.ok) return JSON.parse(text) as T & Answer;
  if (response.status === 401 && bearer === token.value) needsToken.set(true);
  const message = isJson
    ? (JSON.parse(text) as { message: string }).message
    : `a proxy answered with status ${response.status}`;
  throw new ApiError(message, response.status);
}

export function get<T>(route: Route, signal?: AbortSignal): Promise<T & Answer> {
  return send<T>(route, token.value, { signal });
}

export function post<T>(route: Route, body: object = {}): Promise<T & Answer> {
  return send<T>(route, token.value, { method: "POST", body: JSON.stringify(body) });
}

/** Fails unless the server accepts this token. */
export function tryToken(candidate: string): Promise<Session> {
  return send<Session>({ path: ["session"], query: {} }, candidate, {});
}

/** Takes the token from the address that `heliostat ui` prints, and removes it from the history. */
export async function takeTokenFromAddress(): Promise<void> {
  const candidate = /^#token=(.+)$/.exec(location.hash)?.[1];
  if (!candidate) return;
  go("#/", true);
  const session = await tryToken(candidate).catch(() => undefined);
  // A link must not sign someone in to Kubernetes as the link's author.
  if (session?.auth === "token") setToken(candidate);
}
