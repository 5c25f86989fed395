import { useLayoutEffect, useState } from "preact/hooks";

/** A value that components share. */
export class Store<T> {
  readonly listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of [...this.listeners]) listener();
  }

  /** Returns a function that ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

/** Returns the store's value, and renders the component again when that changes. */
export function useStore<T>(store: Store<T>): T {
  const [, setSeen] = useState(store.value);
  useLayoutEffect(() => {
    const update = () => setSeen(store.value);
    update();
    return store.subscribe(update);
  }, [store]);
  return store.value;
}
