// Makes a grid of controls one stop for Tab, within which the arrow keys move.

import type { RefObject } from "preact";
import { useRef, useState } from "preact/hooks";

interface Arrows {
  /** For the element whose children are the cells, in reading order. */
  grid: RefObject<HTMLDivElement | null>;
  /** Does nothing if there is no such cell. */
  focus: (place: number) => void;
  cell: (place: number) => {
    tabIndex: number;
    onFocus: () => void;
    onKeyDown: (event: KeyboardEvent) => void;
  };
}

export function useArrows(rows: number, columns: number): Arrows {
  const grid = useRef<HTMLDivElement>(null);
  const [focused, setFocused] = useState(0);
  const focus = (place: number): void => (grid.current?.children[place] as HTMLElement | undefined)?.focus();
  const steps: Record<string, number | undefined> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -columns,
    ArrowDown: columns,
  };
  const cell: Arrows["cell"] = (place) => ({
    tabIndex: place === Math.min(focused, rows * columns - 1) ? 0 : -1,
    onFocus: () => setFocused(place),
    onKeyDown: (event) => {
      const step = steps[event.key];
      if (step === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      focus(place + step);
    },
  });
  return { grid, focus, cell };
}

export function nameOf(place: number, columns: number): string {
  return `Row ${Math.floor(place / columns) + 1}, column ${(place % columns) + 1}`;
}
