import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Session } from "../types";

/** Stands for all namespaces in an address. */
export const ALL_NAMESPACES = "*";
const NAMESPACE_KEY = "heliostat-namespace";

export const SessionContext = createContext({} as Session);

export function useSession(): Session {
  return useContext(SessionContext);
}

/** A server that was started for one namespace should begin with that in each new tab. */
function storageFor(session: Session): Storage {
  return session.namespace ? sessionStorage : localStorage;
}

/** Returns the namespace that the user last listed, or else the one that commands would use. */
export function usualNamespace(session: Session): string {
  return storageFor(session).getItem(NAMESPACE_KEY) ?? (session.namespace || ALL_NAMESPACES);
}

export function rememberNamespace(session: Session, namespace: string): void {
  storageFor(session).setItem(NAMESPACE_KEY, namespace);
}
