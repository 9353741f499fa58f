// What is to be read: typed text or an opened file, each with flags of its own.

import type { RefObject } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";

import type { Reading } from "../../generated/core";
import { checkSize, contentOf } from "./files";
import { type Flags, NO_FLAGS, readingOf } from "./flags";
import { type Shelf, useShelf } from "./shelf";

/** A puzzle for the solver. It stays the same object for as long as there is the same to read. */
export interface Source {
  /** That of its file. */
  name?: string | undefined;
  load: () => Promise<[string, Reading]>;
}

/** It takes the place of the text, since it may be too long to edit or to store. */
export interface Opened extends Flags {
  file: File;
}

export interface Desk {
  source: Source;
  shelf: Shelf;
  opened: Opened | undefined;
  setOpened: (opened: Opened | undefined) => void;
  /** Where the fields of the flags are on the page. */
  flagFields: RefObject<HTMLDivElement | null>;
}

/** For a text that the page has written. If `write` throws a refusal, that is told when the puzzle is asked about. */
export function sourceOf(write: () => string, flags: Partial<Flags> = {}): Source {
  return { load: () => new Promise((resolve) => resolve([write(), readingOf({ ...NO_FLAGS, ...flags })])) };
}

export function useDesk(view: string, example: string): Desk {
  const shelf = useShelf(view, example);
  const { typed } = shelf;
  const [opened, setOpened] = useState<Opened>();
  const flagFields = useRef<HTMLDivElement>(null);
  const source = useMemo<Source>(() => {
    const name = opened?.file.name;
    const load: Source["load"] = async () => {
      const reading = readingOf(opened ?? typed, name);
      checkSize(opened?.file.size ?? typed.text.length);
      return [opened ? await contentOf(opened.file) : typed.text, reading];
    };
    return { name, load };
  }, [typed, opened]);
  return { source, shelf, opened, setOpened, flagFields };
}
