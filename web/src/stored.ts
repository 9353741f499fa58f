// State that outlives a reload. A change to the shape of anything stored needs a new version, and a way up from this one.

import { useCallback, useEffect, useState } from "preact/hooks";

const PREFIX = "gavotte.v1.";
const MOST_UNDONE = 100;

/** `sessionStorage` is a tab's own, and ends with it. */
type Shelf = "localStorage" | "sessionStorage";

export function load<Value>(key: string, initial: Value, shelf: Shelf = "localStorage"): Value {
  try {
    return (JSON.parse(window[shelf].getItem(PREFIX + key) ?? "null") as Value | null) ?? initial;
  } catch {
    return initial;
  }
}

export function store(key: string, value: unknown, shelf: Shelf = "localStorage"): void {
  try {
    window[shelf].setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Storage is full or switched off, and the page works without it.
  }
}

/** It follows other tabs, so that none writes over newer work. The key must stay the same. */
export function useStored<Value>(
  key: string,
  initial: Value,
  shelf?: Shelf,
): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => load(key, initial, shelf));
  useEffect(() => {
    const follow = (event: StorageEvent): void => {
      if (event.key === PREFIX + key) setValue((own) => load(key, own, shelf));
    };
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, [key, shelf]);
  const set = useCallback(
    (next: Value) => {
      store(key, next, shelf);
      setValue(() => next);
    },
    [key, shelf],
  );
  return [value, set];
}

/** The same, with a way back through the changes that this tab has made. */
export function useUndoable<Value>(
  key: string,
  initial: Value,
): [Value, (value: Value) => void, (() => void) | undefined] {
  const [value, setValue] = useStored(key, initial);
  const [past, setPast] = useStored<Value[]>(`before.${key}`, [], "sessionStorage");
  const change = (next: Value): void => {
    setPast([...past, value].slice(-MOST_UNDONE));
    setValue(next);
  };
  const before = past.at(-1);
  const undo = (earlier: Value): void => {
    setPast(past.slice(0, -1));
    setValue(earlier);
  };
  return [value, change, before === undefined ? undefined : () => undo(before)];
}
