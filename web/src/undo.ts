// A way back through the changes that this tab has made to stored work. It never takes back those of another tab.

import { load, store, useStored, useWatched } from "./stored";

const MOST_UNDONE = 100;

export interface Work<Value> {
  key: string;
  initial: Value;
  /** Makes in an earlier state the changes that other tabs have made. Without it, such a change ends the way back. */
  rebase?: (earlier: Value, leftHere: Value, now: Value) => Value;
}

function pastOf<Value>({ key, initial, rebase }: Work<Value>): Value[] {
  const [past, now] = [load<Value[]>(`before.${key}`, [], "sessionStorage"), load(key, initial)];
  const leftHere = load(`after.${key}`, now, "sessionStorage");
  if (JSON.stringify(leftHere) === JSON.stringify(now)) return past;
  return rebase ? past.map((earlier) => rebase(earlier, leftHere, now)) : [];
}

function put<Value>({ key }: Work<Value>, value: Value, past: Value[]): void {
  store(`before.${key}`, past.slice(-MOST_UNDONE), "sessionStorage");
  store(`after.${key}`, value, "sessionStorage");
  store(key, value);
}

export function change<Value>(work: Work<Value>, next: Value): void {
  put(work, next, [...pastOf(work), load(work.key, work.initial)]);
}

/** The value, how to change it, and how to undo if that is possible. The key must stay the same. */
export function useUndoable<Value>(
  work: Work<Value>,
): [Value, (value: Value) => void, (() => void) | undefined] {
  const [value] = useStored(work.key, work.initial);
  const canUndo = useWatched(() => pastOf(work).length > 0);
  const undo = (): void => {
    const past = pastOf(work);
    const earlier = past.pop();
    if (earlier !== undefined) put(work, earlier, past);
  };
  return [value, (next) => change(work, next), canUndo ? undo : undefined];
}
