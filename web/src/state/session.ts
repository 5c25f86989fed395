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

/** Returns the namespace that the user last listed, or else the one that commands would use. */
export function usualNamespace(session: Session): string {
  const kept = session.auth === "kubernetes" ? localStorage : sessionStorage;
  return kept.getItem(NAMESPACE_KEY) ?? (session.namespace || ALL_NAMESPACES);
}

export function rememberNamespace(namespace: string): void {
  for (const kept of [localStorage, sessionStorage]) kept.setItem(NAMESPACE_KEY, namespace);
}
