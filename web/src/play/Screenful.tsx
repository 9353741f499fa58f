// A board with its prompt and controls. On a phone they share the first screen, and the board takes what the rest leaves.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { classes } from "../controls";

interface Props {
  rows: number;
  columns: number;
  board: ComponentChildren;
  children: ComponentChildren;
}

/** It must come first in its parent. */
export function Screenful({ rows, columns, board, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [isPinned, setIsPinned] = useState(false);
  // What stands above it has no fixed height: a heading may wrap, and a warning may appear.
  useLayoutEffect(() => {
    const measure = (): void => {
      const above = frame.current?.parentElement?.offsetTop ?? 0;
      const dock = frame.current?.lastElementChild?.clientHeight ?? 0;
      frame.current?.style.setProperty("--above", `${above}px`);
      frame.current?.style.setProperty("--dock", `${dock}px`);
      // With large text, pinned controls would cover the board.
      setIsPinned(2 * dock < innerHeight);
    };
    // A change of size within the observer's own call would be reported as an error.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    measure();
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={frame} class="screenful" style={{ "--rows": rows, "--columns": columns }}>
      <div class="stage">{board}</div>
      <div class={classes({ dock: true, pinned: isPinned })}>{children}</div>
    </div>
  );
}
