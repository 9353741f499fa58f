// The user's own texts. Each has a key of its own and stays until it is deleted; a tab only knows which one it shows.

import { useCallback, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import {
  forget,
  isRefused,
  keysFrom,
  load,
  loadPlace,
  store,
  storePlace,
  tryToStore,
  useWatched,
} from "../stored";
import { EXAMPLES } from "./examples";
import { type Flags, NO_FLAGS, spelled } from "./flags";

export interface Typed extends Flags {
  text: string;
}

/** The name of an example, the key of an own text, or `NEW`. */
export type Shown = string;
export const NEW: Shown = "";

export interface Shelf {
  typed: Typed;
  setTyped: (typed: Typed) => void;
  shown: Shown;
  show: (shown: Shown) => void;
  /** The key and the start of each own text. */
  own: [Shown, string][];
  /** Deletes the own text that is shown. */
  remove: (() => void) | undefined;
  /** The text that this tab showed before a reload is not in the storage. */
  isLost: boolean;
}

const LONGEST_START = 24;

function plain(text: string): Typed {
  return { text, ...NO_FLAGS };
}

function exampleOf(typed: Typed): Shown | undefined {
  if (spelled(typed)) return undefined;
  return [...EXAMPLES].find(([, own]) => own === typed.text)?.[0];
}

function opened(shown: Shown): { shown: Shown; typed: Typed; isLost: boolean } {
  const text = shown === NEW ? "" : EXAMPLES.get(shown);
  const typed = text === undefined ? load<Typed | null>(shown, null) : plain(text);
  return { shown: (typed && exampleOf(typed)) ?? shown, typed: typed ?? plain(""), isLost: !typed };
}

/** Whether a text was edited, and not replaced by another. */
export function isEdited(before: string, after: string): boolean {
  const third = Math.floor(before.length / 3);
  return after.startsWith(before.slice(0, third)) || after.endsWith(before.slice(before.length - third));
}

/** The first release kept two texts for a view, under `source` and `own`. They are read where they are. */
function ownKeys(view: string): string[] {
  return [...keysFrom(`${view}.source`), ...keysFrom(`${view}.own`)];
}

/** Whether the view has been used with texts in this browser. */
export function hasTexts(view: string): boolean {
  return ownKeys(view).length > 0;
}

/** Empty for a text that is not worth listing. */
function startOf(typed: Typed): string {
  const start = exampleOf(typed) ? "" : typed.text.trimStart().slice(0, 4 * LONGEST_START);
  return start.replaceAll(/\s+/g, " ").slice(0, LONGEST_START);
}

export function useShelf(view: string, example: Shown): Shelf {
  const [state, setState] = useState(() =>
    opened(loadPlace(`${view}.shown`, keysFrom(`${view}.source`)[0] ?? example)),
  );
  const { shown, typed } = state;
  // Another tab may be showing any text that this one did not write, so the first edit of such a text makes a copy.
  const written = useRef(new Set<string>()).current;
  useLayoutEffect(() => storePlace(`${view}.shown`, shown), [view, shown]);

  const setTyped = useCallback(
    (next: Typed): void => {
      const isInPlace = written.has(shown) && isEdited(typed.text, next.text);
      let key = shown;
      // A text that has outgrown the storage gets a new key too, or a reload would pass the older text off as it.
      if (!isInPlace || !tryToStore(key, next)) {
        if (isInPlace && isRefused(key)) forget(key);
        key = `${view}.own.${Date.now()}.${Math.random()}`;
        written.add(key);
        store(key, next);
      }
      setState({ shown: key, typed: next, isLost: false });
    },
    [view, written, shown, typed],
  );
  const keys = useWatched(() => ownKeys(view).join(" "));
  // A text may be megabytes long, so those that are not shown are read only when the list changes.
  const starts = useMemo(
    () =>
      keys.split(" ").map((key) => [key, key === shown ? undefined : startOf(load(key, plain("")))] as const),
    [keys, shown],
  );
  const own = starts
    .map(([key, start]): [Shown, string] => [key, start ?? startOf(typed)])
    .filter(([, start]) => start !== "");
  const show = (next: Shown): void => setState(opened(next));
  const remove = (): void => {
    forget(shown);
    show(NEW);
  };
  return { ...state, setTyped, show, own, remove: own.some(([key]) => key === shown) ? remove : undefined };
}
