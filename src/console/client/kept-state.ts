import { useState } from "preact/hooks";

const kept = new Map<string, unknown>();

/** State that outlives its view, so that Back finds things as they were left. */
export function useKeptState<T>(key: string, initial: T): [T, (value: T) => void] {
  // What is kept under a key came from this hook, with the same key.
  const [value, setValue] = useState(kept.has(key) ? (kept.get(key) as T) : initial);
  return [
    value,
    (next) => {
      kept.set(key, next);
      setValue(next);
    },
  ];
}
