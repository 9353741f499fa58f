// State that outlives a reload. A change to the shape of anything stored needs a new version, and a way up from this one.

import { useCallback, useState } from "preact/hooks";

const PREFIX = "gavotte.v1.";

function load<Value>(key: string, initial: Value): Value {
  try {
    return (JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") as Value | null) ?? initial;
  } catch {
    return initial;
  }
}

export function store(key: string, value: unknown): void {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Storage is full or switched off, and the page works without it.
  }
}

/** The key must stay the same for as long as the component lives. */
export function useStored<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => load(key, initial));
  const set = useCallback(
    (next: Value) => {
      store(key, next);
      setValue(() => next);
    },
    [key],
  );
  return [value, set];
}

/** The same, with a way back through the changes since the last reload. */
export function useUndoable<Value>(
  key: string,
  initial: Value,
): [Value, (value: Value) => void, (() => void) | undefined] {
  const [value, setValue] = useStored(key, initial);
  const [past, setPast] = useState<Value[]>([]);
  const change = (next: Value): void => {
    setPast([...past, value]);
    setValue(next);
  };
  const before = past.at(-1);
  const undo = (earlier: Value): void => {
    setPast(past.slice(0, -1));
    setValue(earlier);
  };
  return [value, change, before === undefined ? undefined : () => undo(before)];
}
